package server

import (
	"net/http"
	"net/netip"
	"testing"
)

// FuzzClientAddress lets a client write what it likes before the hop that our proxy adds.
func FuzzClientAddress(f *testing.F) {
	for _, claimed := range []string{"", "127.0.0.1", "10.0.0.9, 10.0.0.8", ",,", "[::1]:80", "fe80::1%eth0", "unknown"} {
		f.Add(claimed)
	}
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	client := netip.MustParseAddr("192.0.2.7")
	f.Fuzz(func(t *testing.T, claimed string) {
		for _, r := range []*http.Request{
			{RemoteAddr: "192.0.2.7:1", Header: http.Header{"X-Forwarded-For": {claimed}}},
			{RemoteAddr: "[::ffff:10.0.0.1]:1", Header: http.Header{"X-Forwarded-For": {claimed + ", 192.0.2.7,10.0.0.2"}}},
			{RemoteAddr: "10.0.0.1:1", Header: http.Header{"X-Forwarded-For": {claimed, "192.0.2.7"}}},
		} {
			if got := clientAddress(r, trusted); got != client {
				t.Errorf("%s with %q is %s", r.RemoteAddr, r.Header, got)
			}
		}
		// The zero address would pass for standard input.
		if !clientAddress(&http.Request{RemoteAddr: "10.0.0.1:1", Header: http.Header{"X-Forwarded-For": {claimed}}}, trusted).IsValid() {
			t.Errorf("%q gives no address", claimed)
		}
	})
}
