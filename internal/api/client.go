package api

import (
	"encoding/binary"
	"math/rand/v2"
	"net/netip"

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
	return Call{RequestID: newRequestID(), Client: client}
}

// newRequestID returns "req_" and a lower-case ULID. With ulid.Make, the server's
// BenchmarkRoute took 3.1 µs instead of 2.6 µs, which is about 1% of a whole search.
func newRequestID() string {
	const prefix = "req_"
	var id ulid.ULID
	binary.BigEndian.PutUint64(id[:8], ulid.Now()<<16|uint64(rand.N(1<<16)))
	binary.BigEndian.PutUint64(id[8:], rand.Uint64())

	var text [len(prefix) + ulid.EncodedSize]byte
	copy(text[:], prefix)
	digits := text[len(prefix):]
	_ = id.MarshalTextTo(digits) // This fails only on a buffer of another size.
	for i := range digits {
		digits[i] |= 'a' - 'A' // The digits 0 to 9 have this bit already.
	}
	return string(text[:])
}
