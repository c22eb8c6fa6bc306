package outbound

import (
	"net/netip"
	"net/url"
	"strings"
)

// Loopback reports whether a host name or an IP address can only be this machine.
func Loopback(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback()
	}
	return strings.EqualFold(host, "localhost")
}

// CanonicalHost returns a URL's host in lower case, and without the port if that is its scheme's default.
func CanonicalHost(u *url.URL) string {
	host := strings.ToLower(u.Host)
	switch u.Scheme {
	case "http":
		return strings.TrimSuffix(host, ":80")
	case "https":
		return strings.TrimSuffix(host, ":443")
	}
	return host
}
