package mcptools

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/server/wire"
)

// reply is an http.ResponseWriter that holds back what the SDK writes, so that
// no call waits for a slow client while it has a core.
type reply struct {
	header http.Header
	// status is zero while nothing has been written.
	status int
	body   *wire.Buffer
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) {
	if r.status == 0 {
		r.status = status
	}
}

func (r *reply) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	r.body.Bytes = append(r.body.Bytes, p...)
	return len(p), nil
}

// Flush does nothing. The only stream, that of subscriptions/listen, ends at once.
func (*reply) Flush() {}

// setJSON replaces what has been written.
func (r *reply) setJSON(status int, parts ...[]byte) {
	r.header.Set("Content-Type", "application/json")
	r.status, r.body.Bytes = status, r.body.Bytes[:0]
	for _, part := range parts {
		r.body.Bytes = append(r.body.Bytes, part...)
	}
}

func (r *reply) refuse(refusal *jsonrpc.Error) {
	r.setJSON(http.StatusBadRequest, encodeRefusal(refusal))
}

func (r *reply) send(w http.ResponseWriter) {
	r.WriteHeader(http.StatusOK)
	r.header.Set("Cache-Control", "no-store")
	r.header.Set("Content-Length", strconv.Itoa(len(r.body.Bytes)))
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body.Bytes) // This fails only where the client has gone.
}

// encodeRefusal answers a message whose id could not be read.
func encodeRefusal(refusal *jsonrpc.Error) []byte {
	encoded, _ := json.Marshal(refusal) // A number and a string always encode.
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":%s}`, encoded)
}

// encodeLimited answers a request that is over a limit. A tool call gets a result with
// isError, which the model sees and can act on. Any other gets a JSON-RPC error.
func encodeLimited(request *jsonrpc.Request, failure api.Failure, version string) ([]byte, error) {
	encoded, err := json.Marshal(failure)
	if err != nil {
		return nil, err
	}
	response := &jsonrpc.Response{ID: request.ID}
	if request.Method != "tools/call" {
		// JSON-RPC leaves positive codes to the application.
		response.Error = &jsonrpc.Error{Code: int64(failure.Error.Status), Message: failure.Error.Detail, Data: encoded}
		return jsonrpc.EncodeMessage(response)
	}
	result := flatten(structuredJSON(encoded), version)
	result.IsError = true
	response.Result, err = json.Marshal(result)
	if err != nil {
		return nil, err
	}
	return jsonrpc.EncodeMessage(response)
}
