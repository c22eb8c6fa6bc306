package server

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/outbound"
)

// identify fills in the exchange's client and caller.
func (s *Server) identify(x *exchange, route *route) (err error) {
	x.Client = api.Client{
		Channel: route.channel, Address: clientAddress(x.r, s.options.TrustedProxies), UserAgent: x.r.UserAgent(),
		Relayed: !s.api.TakesTokens() && isRelayed(x.r), // Where there are tokens, being local opens nothing.
	}
	x.Caller, err = s.api.Identify(x.r.Context(), api.Credentials{Token: bearerToken(x.r)}, route.needs, x.Client)
	return err
}

var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// isRelayed reports whether a request came through a proxy or a tunnel, declared
// or not. One on this machine would otherwise make every stranger look local.
func isRelayed(r *http.Request) bool {
	return !outbound.Loopback(hostname(r.Host)) || slices.ContainsFunc(proxyHeaders, func(name string) bool { return r.Header[name] != nil })
}

// bearerToken is empty unless there is exactly one: of two, a proxy may have read the other.
func bearerToken(r *http.Request) string {
	values := r.Header["Authorization"]
	if len(values) != 1 {
		return ""
	}
	scheme, token, _ := strings.Cut(values[0], " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// clientAddress walks X-Forwarded-For from the right, to the first hop that is
// not a trusted proxy. Whatever lies left of that, the client wrote itself.
func clientAddress(r *http.Request, trusted []netip.Prefix) netip.Addr {
	client := parseHop(r.RemoteAddr)
	for _, header := range slices.Backward(r.Header["X-Forwarded-For"]) {
		for header != "" {
			if !slices.ContainsFunc(trusted, func(p netip.Prefix) bool { return p.Contains(client) }) {
				return client
			}
			comma := strings.LastIndexByte(header, ',')
			client, header = parseHop(header[comma+1:]), header[:max(comma, 0)]
		}
	}
	return client
}

// parseHop reads an address with or without a port. All unreadable ones count as one stranger.
func parseHop(hop string) netip.Addr {
	hop = strings.TrimSpace(hop)
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr().Unmap().WithZone("")
	}
	if addr, err := netip.ParseAddr(hop); err == nil {
		return addr.Unmap().WithZone("")
	}
	return netip.IPv4Unspecified()
}
