package e2e

import (
	"net"
	"net/http"
	"strings"
	"testing"
)

type auditLine struct {
	Subject, Channel, Address string
	IDs                       []string
	ClientID                  string `json:"client_id"`
	ClientName                string `json:"client_name"`
	UserAgent                 string `json:"user_agent"`
}

func auditLines(t *testing.T, log string) (lines []auditLine) {
	t.Helper()
	for line := range strings.Lines(log) {
		if strings.Contains(line, `"msg":"audit"`) {
			lines = append(lines, decode[auditLine](t, line))
		}
	}
	return lines
}

func TestAuditIgnoresTheLevelAndNamesChannelAndClient(t *testing.T) {
	t.Parallel()
	address := unusedAddress(t)
	shop := newSignShop(t, "audit: true\nlisten: "+address)
	token := shop.token(claims{"sub": "ann", "azp": "console", "permissions": "query:ListUsersQuery", "org_ids": "a"})
	found := []string{"users/u1"}

	s := &server{process: shop.start("serve", "--log-level", "error"), url: "http://" + address}
	eventually(t, "the server is ready", func() bool { return isReady(s.url) })
	s.get("/api/search?q=acme", token, "User-Agent", "Browser/1")
	callThrough(t, connectMCP(t, s.url+"/mcp", token), "get_search", arguments{"q": "acme"})
	same(t, auditLines(t, s.stop().stderr), []auditLine{
		{Subject: "ann", IDs: found, Channel: "rest", ClientID: "console", Address: "127.0.0.1", UserAgent: "Browser/1"},
		{Subject: "ann", IDs: found, Channel: "mcp", ClientID: "console", Address: "127.0.0.1", UserAgent: "Go-http-client/1.1", ClientName: "e2e"},
	})

	shop.setenv("DOWSER_TOKEN", token)
	stdio := shop.command("stdio", "--log-level", "error")
	stdio.Stdin = strings.NewReader(rpcText(t, 1, "tools/call", arguments{"name": "get_search", "arguments": arguments{"q": "acme"}, "_meta": modernMeta}))
	lines := auditLines(t, startProcess(t, stdio).wait().stderr)
	if len(lines) != 1 || lines[0].Channel != "stdio" || lines[0].ClientID != "console" {
		t.Errorf("stdio logged %+v", lines)
	}

	contains(t, shop.run("search", "acme").stderr, "msg=audit", "subject=ann", "ids=[users/u1]", "channel=terminal", "client_id=console")
}

// unusedAddress is for a server whose log cannot tell the test where it listens.
func unusedAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func isReady(url string) bool {
	reply, err := client.Get(url + "/readyz")
	return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
}
