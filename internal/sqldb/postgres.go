package sqldb

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dowser-search/dowser/internal/table"
)

// postgres runs each statement unnamed, in a transaction of its own, and leaves
// nothing in the session: so it works through a pooler in transaction mode.
type postgres struct {
	pool *pgxpool.Pool
	// settings hold in every transaction.
	settings []Setting
	types    sync.Map // a type's OID to its pgType
}

func parsePostgres(address string) (*pgxpool.Config, error) {
	if strings.HasPrefix(address, "//") {
		escaped, err := escapeUser(address)
		if err != nil {
			return nil, err
		}
		address = "postgres:" + escaped
	}
	cfg, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, errURL
	}
	return cfg, nil
}

func openPostgres(address string, size int) (pool, error) {
	cfg, err := parsePostgres(address)
	if err != nil {
		return nil, err
	}
	cfg.MaxConns = int32(size) //nolint:gosec // poolSize has bounded it
	cfg.MaxConnIdleTime = idleTimeout
	conn := cfg.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	p := &postgres{settings: []Setting{{"datestyle", "iso"}}}
	params := conn.RuntimeParams
	if schema := cmp.Or(params["schema"], params["currentSchema"]); schema != "" { // Prisma's and JDBC's
		p.settings = append(p.settings, Setting{"search_path", pgx.Identifier{schema}.Sanitize() + ", public"})
	}
	for _, option := range slices.Concat(foreignOptions, []string{"schema", "currentSchema"}) {
		delete(params, option)
	}
	params["application_name"], params["client_encoding"] = cmp.Or(params["application_name"], "dowser"), "UTF8"
	if p.pool, err = pgxpool.NewWithConfig(context.Background(), cfg); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *postgres) close() { p.pool.Close() }

func (p *postgres) scan(ctx context.Context, s Statement, visit func([]table.Value) bool) ([]Column, error) {
	acquired, err := p.pool.Acquire(ctx)
	if err != nil {
		return nil, oneLine(err)
	}
	defer acquired.Release()
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	conn := acquired.Conn().PgConn()
	// If this fails the connection is still in its transaction, and the pool discards it.
	defer func() { _ = conn.Exec(ctx, "rollback").Close() }()

	if err := begin(ctx, conn, slices.Concat(p.settings, s.Settings)); err != nil {
		return nil, err
	}
	columns, converts, err := p.describe(ctx, conn, s.SQL)
	if err != nil || visit == nil {
		return columns, err
	}
	result := conn.ExecParams(ctx, s.SQL, encodeArgs(s.Args), nil, nil, nil)
	var row rowBuffer
	for result.NextRow() {
		for i, raw := range result.Values() {
			if raw == nil {
				row.add(row.text, asNull)
			} else {
				row.add(append(row.text, raw...), converts[i])
			}
		}
		if !visit(row.take()) {
			abandon() // drops the connection, which is quicker than reading the rest
			_, _ = result.Close()
			return columns, nil
		}
	}
	_, err = result.Close()
	return columns, err
}

func begin(ctx context.Context, conn *pgconn.PgConn, settings []Setting) error {
	var batch pgconn.Batch
	batch.ExecParams("begin read only", nil, nil, nil, nil)
	for _, s := range settings {
		batch.ExecParams("select set_config($1, $2, true)", encodeArgs([]any{s.Name, s.Value}), nil, nil, nil)
	}
	if err := conn.ExecBatch(ctx, &batch).Close(); err != nil {
		return fmt.Errorf("begin a read-only transaction: %w", err)
	}
	return nil
}

// describe comes before the rows, since the catalogue cannot be read in the midst of them.
func (p *postgres) describe(ctx context.Context, conn *pgconn.PgConn, sql string) ([]Column, []convert, error) {
	described, err := conn.Prepare(ctx, "", sql, nil)
	if err != nil {
		return nil, nil, err
	}
	columns, converts := make([]Column, len(described.Fields)), make([]convert, len(described.Fields))
	for i, field := range described.Fields {
		t, err := p.typeOf(ctx, conn, field.DataTypeOID)
		if err != nil {
			return nil, nil, err
		}
		columns[i], converts[i] = Column{field.Name, t.kind, t.array}, t.convert
	}
	return columns, converts, nil
}

// typeOf asks the catalogue about arrays, enums and domains, once for each.
func (p *postgres) typeOf(ctx context.Context, conn *pgconn.PgConn, oid uint32) (pgType, error) {
	if t, ok := pgTypes[oid]; ok {
		return t, nil
	}
	cached, _ := p.types.Load(oid)
	if t, ok := cached.(pgType); ok {
		return t, nil
	}
	const query = `select case when typtype = 'd' then typbasetype when typcategory = 'A' then typelem else 0 end,
		typtype <> 'd' and typcategory = 'A' from pg_catalog.pg_type where oid = $1`
	result := conn.ExecParams(ctx, query, encodeArgs([]any{oid}), nil, nil, nil).Read()
	if result.Err != nil {
		return pgType{}, result.Err
	}
	t := pgType{convert: asText}
	for _, row := range result.Rows {
		inner, err := strconv.ParseUint(string(row[0]), 10, 32)
		if err == nil && inner != 0 {
			t, err = p.typeOf(ctx, conn, uint32(inner))
		}
		if err != nil {
			return pgType{}, err
		}
		if string(row[1]) == "t" {
			t = t.arrayOf()
		}
	}
	p.types.Store(oid, t)
	return t, nil
}

// encodeArgs writes arguments as text, and leaves their types to the server.
func encodeArgs(args []any) [][]byte {
	encoded := make([][]byte, len(args))
	for i, arg := range args {
		if arg != nil {
			encoded[i] = appendArg([]byte{}, arg)
		}
	}
	return encoded
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func appendArg(b []byte, arg any) []byte {
	switch arg := arg.(type) {
	case float64:
		return strconv.AppendFloat(b, arg, 'f', -1, 64)
	case map[string]any:
		encoded, _ := json.Marshal(arg) // it was decoded from JSON
		return append(b, encoded...)
	case []any:
		b = append(b, '{')
		for i, item := range arg {
			if i > 0 {
				b = append(b, ',')
			}
			if item == nil {
				b = append(b, "NULL"...)
			} else {
				b = append(append(append(b, '"'), arrayEscapes.Replace(string(appendArg(nil, item)))...), '"')
			}
		}
		return append(b, '}')
	}
	return fmt.Append(b, arg)
}

// oneLine keeps the last of the attempts that the driver lists on a line each.
func oneLine(err error) error {
	lines := strings.Split(err.Error(), "\n\t")
	if len(lines) == 1 {
		return err
	}
	return errors.New(lines[0] + " " + lines[len(lines)-1])
}

// RaisedByQuery reports whether PostgreSQL's error came from the query's own logic, such as a
// cast or a RAISE, and not from a timeout, a missing grant or the state of the server.
func RaisedByQuery(err error) bool {
	raised, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return false
	}
	const dataException, plpgsql, unknownSetting = "22", "P0", "42704"
	return raised.Routine == "exec_stmt_raise" || raised.Code == unknownSetting ||
		strings.HasPrefix(raised.Code, dataException) || strings.HasPrefix(raised.Code, plpgsql)
}
