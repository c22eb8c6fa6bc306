package api

import (
	"net/netip"
	"strings"

	"github.com/oklog/ulid/v2"
)

// Channel is the interface through which a call came.
type Channel string

// The channels, as the audit log names them.
const (
	REST     Channel = "rest"
	MCP      Channel = "mcp"
	Stdio    Channel = "stdio"
	Terminal Channel = "terminal"
	// Embedded is a call by a Go program that embeds Dowser.
	Embedded Channel = "embedded"
)

// Client is the program that made a call, as far as its transport knows. The zero value is a stranger.
type Client struct {
	Channel Channel
	// InProcess is set where the call came through no listener of ours, but from the program that holds the config.
	InProcess bool
	// Address is set for calls over HTTP.
	Address netip.Addr
	// Relayed is set where the call shows signs of a proxy, whose address says nothing of the client's.
	Relayed bool
	// UserAgent and Name are what the client says of itself, over HTTP and in MCP. Only the audit log reads them.
	UserAgent, Name string
}

func (c Client) isLocal() bool { return c.InProcess || c.Address.IsLoopback() && !c.Relayed }

// Call is one request and whoever made it.
type Call struct {
	RequestID string
	Caller    *Caller
	Client    Client
}

// NewCall starts a call whose caller is not known yet.
func NewCall(client Client) Call {
	return Call{RequestID: "req_" + strings.ToLower(ulid.Make().String()), Client: client}
}
