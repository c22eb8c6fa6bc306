package mcptools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dowser-search/dowser/internal/api"
)

// maxBatch bounds the messages in one POST, which revisions before 2025-06-18 allow.
const maxBatch = 50

// Endpoint serves tools over Streamable HTTP, with no sessions and JSON replies.
type Endpoint struct {
	sdk http.Handler
}

// NewEndpoint returns an endpoint that offers the given tools.
func NewEndpoint(a *api.API, version string, tools []Tool) *Endpoint {
	server := newServer(a, version, tools, overHTTP{})
	return &Endpoint{mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		PropagateRequestCancellation: true,
		// The SDK's check of Host refuses a proxy on the same machine. Package server makes its own.
		DisableLocalhostProtection: true,
	})}
}

// Serve answers a POST whose caller is known and whose body has been read. It returns the status that it sent.
func (e *Endpoint) Serve(w http.ResponseWriter, r *http.Request, call api.Call, body []byte) int {
	x := &exchange{ResponseWriter: w, call: call, status: http.StatusOK}
	if refusal := checkBody(body); refusal != nil {
		w.Header().Set("Content-Type", "application/json")
		x.WriteHeader(http.StatusBadRequest)
		_, _ = x.Write(encodeRefusal(refusal)) // the client has gone
		return x.status
	}
	// Replies are JSON, so a client that cannot read a stream need not claim to.
	if accept := r.Header.Get("Accept"); accept == "" || strings.EqualFold(accept, "application/json") {
		r.Header.Set("Accept", "application/json, text/event-stream")
	}
	r = r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x))
	r.Body = io.NopCloser(bytes.NewReader(body))
	e.sdk.ServeHTTP(x, r)
	return x.status
}

func checkBody(body []byte) *jsonrpc.Error {
	if !json.Valid(body) {
		return errParse
	}
	var batch []json.RawMessage
	if bytes.TrimSpace(body)[0] == '[' && json.Unmarshal(body, &batch) == nil && len(batch) > maxBatch {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("a batch may hold at most %d messages", maxBatch)}
	}
	return nil
}

var errParse = &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not valid JSON, or is nested too deeply"}

// encodeRefusal answers a message whose id could not be read.
func encodeRefusal(refusal *jsonrpc.Error) []byte {
	encoded, _ := json.Marshal(refusal) // a number and a string always encode
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":%s}`, encoded)
}

type exchangeKey struct{}

// exchange is one POST. It stands between the SDK and the client, so that the
// outcome of the tool calls, which the SDK takes for results, reaches the headers.
type exchange struct {
	http.ResponseWriter
	call   api.Call
	status int
	sent   bool

	// A batch's calls run side by side.
	admitted   atomic.Bool
	retryAfter atomic.Int64
}

func (x *exchange) WriteHeader(status int) {
	if x.sent {
		return
	}
	x.Header().Set("Cache-Control", "no-store")
	if seconds := x.retryAfter.Load(); seconds > 0 {
		x.Header().Set("Retry-After", strconv.FormatInt(seconds, 10))
		// A batch that was answered in part stays a 200, or its answers would be lost.
		if !x.admitted.Load() {
			status = http.StatusTooManyRequests
		}
	}
	x.status, x.sent = status, true
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(p []byte) (int, error) {
	x.WriteHeader(http.StatusOK)
	return x.ResponseWriter.Write(p)
}

// FlushError is what http.ResponseController calls.
func (x *exchange) FlushError() error {
	x.WriteHeader(http.StatusOK)
	return http.NewResponseController(x.ResponseWriter).Flush()
}

// overHTTP meters and authorises by the tool that really runs. The Mcp-Name
// header may name another: the SDK checks it only from 2026-07-28 on.
type overHTTP struct{}

func (overHTTP) begin(ctx context.Context, _ *Tool) (api.Call, error) {
	return exchangeOf(ctx).call, nil
}

func (overHTTP) end(ctx context.Context, failure *api.Error) {
	if x := exchangeOf(ctx); failure != nil && failure.Status == http.StatusTooManyRequests {
		x.retryAfter.Store(int64(failure.RetryAfter))
	} else {
		x.admitted.Store(true)
	}
}

func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}
