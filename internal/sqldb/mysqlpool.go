package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/dowser-search/dowser/internal/tabular"
)

// MariaDB and MySQL have different names and units for a statement's timeout. Each runs
// the comment that is meant for it, and skips the other. A session's first timeout, which
// an administrator may have set, is remembered so that ours can only shorten it.
const (
	rememberTimeout = "set @dowser_timeout = /*M! @@max_statement_time * 1000 */ /*!50708 @@max_execution_time */"
	setTimeout      = "set /*M! max_statement_time = 0.001 * */ /*!50708 max_execution_time = */ " +
		"cast(coalesce(least(nullif(@dowser_timeout, 0), %[1]s), %[1]s, @dowser_timeout) as unsigned)"
)

// mysqlPool ends statements on the server, which would otherwise run on after their connection has closed.
type mysqlPool struct {
	db *sql.DB
	// killer has the one connection beyond the pool's size, which only sends KILL QUERY.
	killer *sql.DB
	addr   string
}

func newMySQLPool(connector driver.Connector, cfg *mysql.Config, size int) *mysqlPool {
	open := func(size int) *sql.DB {
		db := sql.OpenDB(readOnlyConnector{connector, cfg.Timeout})
		db.SetMaxOpenConns(size)
		db.SetMaxIdleConns(size)
		db.SetConnMaxIdleTime(idleTimeout)
		return db
	}
	return &mysqlPool{db: open(size), killer: open(1), addr: cfg.Addr}
}

func (p *mysqlPool) close() { _, _ = p.db.Close(), p.killer.Close() }

func (p *mysqlPool) scan(ctx context.Context, s Statement, visit func([]tabular.Value) bool) ([]Column, error) {
	conn, err := p.db.Conn(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", p.addr, err)
	}
	defer func() { _ = conn.Close() }()
	own, err := prepareSession(ctx, conn)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", p.addr, err)
	}

	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	killed := false
	driverCtx, finish := supervise(ctx, func(ctx context.Context) error {
		killed = true
		return p.kill(ctx, own)
	})
	defer func() {
		finish()
		if killed { // A kill that came too late could still end the session's next statement.
			_ = conn.Raw(func(any) error { return driver.ErrBadConn })
		}
	}()
	return scanStandard(driverCtx, conn, s, mysqlReader, visit, abandon)
}

// session names a connection on its server.
type session struct {
	server string
	id     uint64
}

func identify(ctx context.Context, conn *sql.Conn) (s session, err error) {
	err = conn.QueryRowContext(ctx, "select concat(@@hostname, ':', @@port), connection_id()").Scan(&s.server, &s.id)
	return s, err
}

// prepareSession gives the server ctx's deadline, which holds even if Dowser is killed.
func prepareSession(ctx context.Context, conn *sql.Conn) (session, error) {
	timeout := "null"
	if milliseconds, limited := timeLeft(ctx); limited {
		timeout = fmt.Sprint(milliseconds)
	}
	if _, err := conn.ExecContext(ctx, fmt.Sprintf(setTimeout, timeout)); ignoreUnsupported(err) != nil {
		return session{}, err
	}
	own, err := identify(ctx, conn)
	return own, ignoreUnsupported(err)
}

// ignoreUnsupported drops the error of a server that speaks MySQL's protocol but lacks a feature.
func ignoreUnsupported(err error) error {
	if _, refused := errors.AsType[*mysql.MySQLError](err); refused {
		return nil
	}
	return err
}

func (p *mysqlPool) kill(ctx context.Context, target session) error {
	conn, err := p.killer.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	own, err := identify(ctx, conn)
	if err != nil {
		return err
	}
	if own.server != target.server {
		// Behind a load balancer, this may be another server, where the id is someone else's. A new connection may reach the right server.
		return conn.Raw(func(any) error { return driver.ErrBadConn })
	}
	_, err = conn.ExecContext(ctx, fmt.Sprint("kill query ", target.id))
	return err
}

// readOnlyConnector makes a whole session read-only: a statement such as DROP
// would otherwise end the read-only transaction around it, and then run.
type readOnlyConnector struct {
	driver.Connector
	// timeout covers the handshake too, where the driver's covers only the dial.
	timeout time.Duration
}

func (c readOnlyConnector) Connect(ctx context.Context) (driver.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	execer := conn.(driver.ExecerContext) //nolint:forcetypeassert // the driver's connections all execute
	_, err = execer.ExecContext(ctx, "set session transaction read only", nil)
	if err == nil {
		_, err = execer.ExecContext(ctx, rememberTimeout, nil)
		err = ignoreUnsupported(err)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}
