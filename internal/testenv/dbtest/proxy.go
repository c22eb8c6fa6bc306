package dbtest

import (
	"io"
	"net"
	"strings"
	"sync"
	"testing"
)

// Fault is a way in which a Proxy breaks connections.
type Fault int

// The faults. Each strikes once a connection has carried a given number of the server's bytes.
const (
	Healthy Fault = iota
	Hang          // the connection stays open and silent for good
	Die           // it closes
	Rubbish       // it carries bytes of no protocol, then closes
)

// Proxy stands between a client and a database's server, and breaks on request.
type Proxy struct {
	// URL reaches the database through the proxy.
	URL string

	mu    sync.Mutex
	fault Fault
	after int
	epoch int
	hung  []net.Conn
}

// Proxy starts a healthy proxy to the database.
func (d *Database) Proxy(t testing.TB) *Proxy {
	t.Helper()
	listener, err := listen()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	p := &Proxy{URL: strings.Replace(d.URL, d.server.Addr, listener.Addr().String(), 1)}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if server, err := new(net.Dialer).DialContext(t.Context(), "tcp", d.server.Addr); err == nil {
				go p.relay(client, server)
			} else {
				_ = client.Close()
			}
		}
	}()
	return p
}

// Break sets the fault of open and new connections, counting bytes from now.
func (p *Proxy) Break(fault Fault, after int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault, p.after = fault, after
	p.epoch++
}

// Release closes the connections that hang, which spares a test the wait for their client's timeout.
func (p *Proxy) Release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, client := range p.hung {
		_ = client.Close()
	}
}

func (p *Proxy) relay(client, server net.Conn) {
	defer func() { _ = client.Close() }()
	clientGone := make(chan struct{})
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
		close(clientGone)
	}()
	buffer, carried, epoch := make([]byte, 4096), 0, 0
	for {
		n, err := server.Read(buffer)
		p.mu.Lock()
		if epoch != p.epoch {
			carried, epoch = 0, p.epoch
		}
		fault, left := p.fault, p.after-carried
		if fault == Hang && n > left {
			p.hung = append(p.hung, client)
		}
		p.mu.Unlock()
		carried += n
		if fault == Healthy || n <= left {
			if _, failed := client.Write(buffer[:n]); failed != nil || err != nil {
				return
			}
			continue
		}
		_, _ = client.Write(buffer[:left])
		if fault == Rubbish {
			_, _ = io.WriteString(client, strings.Repeat("\x00\x00\x01?", 1024))
		}
		if fault == Hang {
			<-clientGone
		}
		return
	}
}
