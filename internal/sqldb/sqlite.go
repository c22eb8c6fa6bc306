package sqldb

import (
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // registers the driver
)

// SQLitePath returns the file that a SQLite URL names.
func SQLitePath(url string) string {
	_, address := cutScheme(url)
	return sqlitePath(address)
}

func sqlitePath(address string) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(address, "//"), "?")
	return path
}

func openSQLite(address string, size int) (pool, error) {
	path := sqlitePath(address)
	if path == "" {
		return nil, errors.New("a SQLite URL names a file, as in sqlite:app.db")
	}
	escaped := (&url.URL{Path: filepath.ToSlash(filepath.Clean(path))}).EscapedPath()
	db, err := sql.Open("sqlite", "file:"+escaped+"?mode=ro&_pragma=busy_timeout(5000)&_pragma=query_only(1)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(0) // an idle connection would go on reading a file that has been replaced
	return &standard{db: db, name: path, reader: sqliteReader}, nil
}

// sqliteReader goes by the declared type only for what SQLite has no storage class for.
func sqliteReader(typeName string) columnReader {
	reader := columnReader{bytes: asBinary, integer: asInteger, layout: time.RFC3339Nano}
	switch typeName {
	case "BOOL", "BOOLEAN":
		reader.integer = asBool
	case "DATE":
		reader.layout = time.DateOnly
	}
	return reader
}
