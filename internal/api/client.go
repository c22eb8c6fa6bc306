package api

import (
	"net/netip"
	"time"

	"github.com/dowser-search/dowser/internal/access"
)

// Channel is the interface through which a call came.
type Channel string

// The channels, as the audit log names them.
const (
	REST     Channel = "rest"
	MCP      Channel = "mcp"
	Stdio    Channel = "stdio"
	Terminal Channel = "terminal"
)

// Client is the program that made a call, as far as its transport knows. The zero value is a stranger.
type Client struct {
	Channel Channel
	// Address is set for calls over HTTP.
	Address netip.Addr
	// Relayed is set where the call shows signs of a proxy, whose address says nothing of the client's.
	Relayed bool
	// UserAgent and Name are what the client says of itself, over HTTP and in MCP. Only the audit log reads them.
	UserAgent, Name string
}

func (c Client) isLocal() bool { return c.Channel == Stdio || c.Address.IsLoopback() && !c.Relayed }

// Call is one request and whoever made it.
type Call struct {
	RequestID string
	Caller    *Caller
	Client    Client
}

// TerminalCall starts a call by the person at the terminal, who holds the config
// and so needs no token. They search records as id, which may be nil for docs.
func TerminalCall(id *access.Identity) Call {
	return Call{NewRequestID(time.Now()), &Caller{identity: id, readsDocs: true}, Client{Channel: Terminal}}
}
