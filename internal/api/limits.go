package api

import (
	"math"
	"net/netip"

	"github.com/maypok86/otter/v2"
	"golang.org/x/time/rate"

	"github.com/dowser-search/dowser/internal/access"
)

// maxLimiters bounds each table of limiters. The least used give way.
const maxLimiters = 100_000

type subject struct{ issuer, sub string }

// limits holds a token bucket for each subject and each anonymous client. A
// bucket holds one second's worth of calls.
type limits struct {
	perSecond float64
	subjects  *otter.Cache[subject, *rate.Limiter]
	// addresses is a table of its own, so that strangers cannot push subjects out.
	addresses *otter.Cache[netip.Addr, *rate.Limiter]
}

func newLimits(perSecond float64) *limits {
	return &limits{
		perSecond: perSecond,
		subjects:  otter.Must(&otter.Options[subject, *rate.Limiter]{MaximumSize: maxLimiters}),
		addresses: otter.Must(&otter.Options[netip.Addr, *rate.Limiter]{MaximumSize: maxLimiters}),
	}
}

func (l *limits) forSubject(id *access.Identity) *rate.Limiter {
	return limiterFor(l.subjects, subject{id.Issuer, id.Subject}, l.perSecond)
}

func (l *limits) forAddress(addr netip.Addr) *rate.Limiter {
	if addr.Is6() {
		// One client commonly owns a whole /64.
		addr = netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return limiterFor(l.addresses, addr, l.perSecond)
}

func limiterFor[K comparable](table *otter.Cache[K, *rate.Limiter], key K, perSecond float64) *rate.Limiter {
	if perSecond == 0 {
		return nil
	}
	limiter, ok := table.GetIfPresent(key)
	if !ok {
		burst := int(min(math.Ceil(perSecond), math.MaxInt32))
		limiter, _ = table.SetIfAbsent(key, rate.NewLimiter(rate.Limit(perSecond), burst))
	}
	return limiter
}

// admit counts one call against the caller's limit.
func (c *Caller) admit() error {
	if c.limiter == nil || c.limiter.Allow() {
		return nil
	}
	wait := (1 - c.limiter.Tokens()) / float64(c.limiter.Limit())
	return rateLimited(max(1, int(math.Ceil(wait))))
}
