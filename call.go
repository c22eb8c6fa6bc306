package dowser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/fair"
)

// Caller is whom a call is made for. The zero value is nobody, who is refused
// records, and reads the docs only if they are public or the config has no auth.
type Caller struct {
	// Claims are those of a token or a session that your program has verified.
	// Dowser trusts them, and applies the config's rules to them. They need a
	// "sub", and an "iss" if the config has several issuers. A float of 2^53 or more
	// is refused, since it may be a rounded id: decode JSON with UseNumber.
	Claims map[string]any
	// Token is the caller's bearer token. With Claims it is only passed on to the
	// sources that forward or exchange tokens. Without Claims, Dowser verifies it.
	Token string
}

// Error is a call that Dowser refused or could not answer.
type Error struct {
	// Code is the one that the REST API gives, such as "validation_failed", "not_found" or "rate_limited".
	Code string
	// Detail may be shown to the caller.
	Detail string
	// AllowedValues lists what the first invalid argument may be, where the config limits it, as for a filter.
	AllowedValues []string
	// RetryAfter is how long to wait before calling again, where waiting will help.
	RetryAfter time.Duration

	cause error
}

func (e *Error) Error() string {
	if e.cause == nil {
		return e.Detail
	}
	return e.cause.Error()
}

// Unwrap returns the failure behind the error, if there is one.
func (e *Error) Unwrap() error { return e.cause }

// ErrClosed is the error of a call to a Service that has been closed.
var ErrClosed = errors.New("the service is closed")

func publicError(err error) error {
	if known, ok := errors.AsType[*api.Error](err); ok {
		return &Error{
			Code: known.Code, Detail: known.Detail, AllowedValues: known.AllowedValues,
			RetryAfter: time.Duration(known.RetryAfter) * time.Second, cause: known,
		}
	}
	return err
}

// identify starts a call. The call has its request id even beside an error.
func (s *Service) identify(ctx context.Context, caller Caller, needs api.Need, channel api.Channel) (call api.Call, err error) {
	call = api.NewCall(api.Client{Channel: channel, InProcess: true})
	if s.app().Closed() {
		return call, ErrClosed
	}
	credentials := api.Credentials{Token: caller.Token}
	if caller.Claims != nil {
		credentials.Claims, err = encodeClaims(caller.Claims)
		if err != nil {
			return call, api.InvalidToken(fmt.Errorf("the claims cannot be used: %w", err))
		}
	}
	call.Caller, err = s.app().API.Identify(ctx, credentials, needs, call.Client)
	return call, err
}

// call identifies the caller, and runs work within their rate limit and their share of the cores.
func (s *Service) call(ctx context.Context, caller Caller, needs api.Need, work func(context.Context, api.Call) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	a := s.app()
	if needs == api.NeedsRecords && !a.API.HasRecords() || needs == api.NeedsDocs && !a.API.HasDocs() {
		return publicError(api.NotFound("The config has nothing for this call to search.", ""))
	}
	call, err := s.identify(ctx, caller, needs, a.Channel())
	if err != nil {
		return publicError(err)
	}
	if a.Channel() == api.Terminal { // A command has the process to itself.
		return publicError(work(ctx, call))
	}
	turn, err := call.Caller.Admit(fair.Call)
	if err != nil {
		return publicError(err)
	}
	defer turn.End()
	ctx = fair.WithTurn(ctx, turn)
	if err := turn.Start(ctx); err != nil {
		return err
	}
	return publicError(work(ctx, call))
}
