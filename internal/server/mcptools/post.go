package mcptools

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/fair"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	// Revisions are dates, so they compare as text.
	firstWithoutBatches = "2025-06-18"
	firstWithResultType = "2026-07-28"

	maxBatch = 50
)

// post is the body of one POST.
type post struct {
	messages []message
	isBatch  bool
	// refusal is set where the body cannot be served. It still counts as one message.
	refusal *jsonrpc.Error
}

type message struct {
	text []byte
	// request is nil for a response, which this server never asks for.
	request *jsonrpc.Request
	// A message has either a turn, or the error that says which limit it is over.
	turn    *fair.Turn
	limited error
}

var (
	errParse      = &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not valid JSON, or is nested too deeply"}
	errNotMessage = invalidRequest("this is not a JSON-RPC 2.0 message, or is nested too deeply")
)

func invalidRequest(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

func refusedPost(refusal *jsonrpc.Error) post {
	return post{messages: make([]message, 1), refusal: refusal}
}

// readPost uses the SDK's own decoder, so that a message cannot be counted as one method and run as another.
func readPost(body []byte, version string) post {
	if !json.Valid(body) {
		return refusedPost(errParse)
	}
	p, texts := post{isBatch: bytes.TrimSpace(body)[0] == '['}, []json.RawMessage{body}
	if p.isBatch {
		var batch []json.RawMessage
		err := json.Unmarshal(body, &batch)
		switch {
		case version >= firstWithoutBatches:
			return refusedPost(invalidRequest("there are no batches from revision %s on", firstWithoutBatches))
		case err != nil || len(batch) == 0 || len(batch) > maxBatch:
			return refusedPost(invalidRequest("a batch must hold at least one and at most %d messages", maxBatch))
		}
		texts = batch
	}
	for _, text := range texts {
		decoded, err := jsonrpc.DecodeMessage(text)
		if err != nil {
			return refusedPost(errNotMessage)
		}
		request, _ := decoded.(*jsonrpc.Request)
		p.messages = append(p.messages, message{text: text, request: request})
	}
	return p
}

func (p *post) admit(caller *api.Caller) {
	for i := range p.messages {
		m := &p.messages[i]
		m.turn, m.limited = caller.Admit(m.kind())
	}
}

func (p *post) end() {
	for i := range p.messages {
		p.messages[i].turn.End()
	}
}

func (m *message) kind() fair.Kind {
	if m.request != nil {
		switch m.request.Method {
		case "initialize", "notifications/initialized", "server/discover", "tools/list":
			return fair.Handshake
		}
	}
	return fair.Call
}
