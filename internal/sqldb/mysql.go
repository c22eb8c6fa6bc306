package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/dowser-search/dowser/internal/table"
)

func openMySQL(address string) (pool, error) {
	u, err := url.Parse("mysql:" + address)
	if err != nil || u.Opaque != "" || strayPassword(address) {
		return nil, errURL
	}
	options := u.Query()
	socket := options.Get("socket")
	options.Del("socket")
	// With the session in UTC, a TIMESTAMP is an instant, and no hour comes twice.
	options.Set("time_zone", "'+00:00'")
	cfg, err := mysql.ParseDSN("/?" + options.Encode())
	if err != nil {
		return nil, errURL
	}
	cfg.User, cfg.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	cfg.Passwd, _ = u.User.Password()
	cfg.Addr = net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
	if socket != "" {
		cfg.Net, cfg.Addr = "unix", socket
	}
	// The driver derives these from the options and the address, which it now has.
	cfg.TLS, cfg.TLSConfig = nil, cmp.Or(cfg.TLSConfig, "preferred")
	cfg.ParseTime, cfg.MultiStatements, cfg.AllowAllFiles = false, false, false
	cfg.Timeout, cfg.Logger = cmp.Or(cfg.Timeout, connectTimeout), &mysql.NopLogger{}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, errURL
	}
	db := sql.OpenDB(readOnlyConnector{connector, cfg.Timeout})
	db.SetMaxOpenConns(PoolSize)
	db.SetMaxIdleConns(PoolSize)
	db.SetConnMaxIdleTime(idleTimeout)
	return &standard{db: db, name: cfg.Addr, reader: mysqlReader}, nil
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
	//nolint:forcetypeassert // the driver's connections all execute
	if _, err := conn.(driver.ExecerContext).ExecContext(ctx, "set session transaction read only", nil); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// mysqlReader takes text as untyped, since MariaDB's JSON is text on the wire.
func mysqlReader(typeName string) columnReader {
	reader := columnReader{bytes: asUntyped, integer: asInteger}
	switch strings.TrimPrefix(typeName, "UNSIGNED ") {
	case "DECIMAL", "BIGINT": // the latter comes as bytes past the range of int64
		reader.bytes = table.FromNumber
	case "JSON":
		reader.kind, reader.bytes = JSON, table.FromJSON
	case "DATE", "DATETIME":
		reader.kind, reader.bytes = LocalTime, asMySQLTime("")
	case "TIMESTAMP":
		reader.kind, reader.bytes = Instant, asMySQLTime("Z")
	case "BIT":
		reader.bytes = asBits
	case "BINARY":
		reader.bytes = asUUID
	case "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY":
		reader.bytes = asBinary
	}
	return reader
}

func asMySQLTime(zone string) convert {
	return func(text string) table.Value {
		if strings.HasPrefix(text, "0000-00-00") {
			return asNull("")
		}
		if strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return asLocalTime(text + zone)
	}
}

func asBits(raw string) table.Value {
	var n uint64
	for i := range len(raw) {
		n = n<<8 | uint64(raw[i])
	}
	return asInteger(strconv.FormatUint(n, 10))
}
