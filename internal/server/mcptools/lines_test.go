package mcptools

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"testing"
	"time"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/docs"
)

// FuzzStdio wants the session to outlive any input, and to write nothing but lines of JSON.
func FuzzStdio(f *testing.F) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search_docs",` + meta + `}}`
	for _, input := range []string{
		"", "\r\n", "{", "[]", "null", "[" + call + "]", call + "\n" + call, `{"jsonrpc":"2.0","id":1,"result":{}}`,
		`{"jsonrpc":"2.0","id":1.5,"method":"tools/call"}`, `{"jsonrpc":"2.0","id":2,"method":"notifications/cancelled","params":null}`,
		`{"jsonrpc":"2.0","id":3,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + meta + `}}`,
	} {
		f.Add(input)
	}
	stdio := &Stdio{Catalog: Catalog{API: api.New(api.Options{Docs: new(docs.Service), Log: slog.New(slog.DiscardHandler)})}}
	f.Fuzz(func(t *testing.T, input string) {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		var out bytes.Buffer
		last := `{"jsonrpc":"2.0","id":"the last one","method":"tools/list","params":{` + meta + `}}`
		if err := stdio.Serve(ctx, bytes.NewBufferString(input+"\n"+last), &out); err != nil || ctx.Err() != nil {
			t.Fatal(err, ctx.Err())
		}
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("wrote %q", line)
			}
		}
		if !bytes.Contains(out.Bytes(), []byte(`"id":"the last one"`)) {
			t.Errorf("the last call has no answer in %s", &out)
		}
	})
}
