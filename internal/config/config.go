// Package config reads and validates dowser.yaml.
package config

import (
	"fmt"
	"strings"
	"time"
)

// Config is a validated file with its defaults filled in and its paths made absolute.
type Config struct {
	Listen         string        `yaml:"listen"`
	AdminListen    string        `yaml:"admin_listen"`
	PublicURL      string        `yaml:"public_url"`
	Product        string        `yaml:"product"`
	Origins        []string      `yaml:"origins"`
	TrustedProxies []string      `yaml:"trusted_proxies"`
	RateLimit      float64       `yaml:"rate_limit"`
	Audit          bool          `yaml:"audit"`
	Auth           []Issuer      `yaml:"auth"`
	Caller         *Caller       `yaml:"caller"`
	Docs           Docs          `yaml:"docs"`
	Categories     []Category    `yaml:"categories"`
	OpenSearch     *OpenSearch   `yaml:"opensearch"`
	Expect         []Expectation `yaml:"expect"`
}

// Position is a place in the config file, for messages.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Expr is a CEL expression. Its Source is empty where the key was left out.
type Expr struct {
	Source string
	At     Position
}

// Issuer is a trusted source of tokens.
type Issuer struct {
	Issuer        string         `yaml:"issuer"`
	Audience      []string       `yaml:"audience"`
	Scopes        []string       `yaml:"scopes"`
	JWKSURL       string         `yaml:"jwks_url"`
	Secret        string         `yaml:"secret"`
	Introspection *Introspection `yaml:"introspection"`
	// Caller is never nil after loading: a lone issuer takes the top-level one.
	Caller *Caller `yaml:"caller"`
}

// Introspection is an RFC 7662 endpoint.
type Introspection struct {
	URL          string `yaml:"url"`
	ClientID     string `yaml:"client_id"`
	ClientSecret string `yaml:"client_secret"`
}

// Caller turns one issuer's claims into the facts that rules read.
type Caller struct {
	Keys   map[string]Expr `yaml:",inline"`
	Lookup *Lookup         `yaml:"lookup"`
}

// Lookup fetches the rows that a token does not carry, such as memberships.
type Lookup struct {
	SQL  *Statement    `yaml:"sql"`
	HTTP *HTTP         `yaml:"http"`
	Args []Expr        `yaml:"args"`
	TTL  time.Duration `yaml:"ttl"`
}

// Statement is a query and the database that runs it.
type Statement struct {
	URL   string `yaml:"url"`
	Query string `yaml:"query"`
}

// Docs says where the documentation comes from.
type Docs struct {
	Public   bool         `yaml:"public"`
	Sources  []DocsSource `yaml:"sources"`
	Synonyms [][]string   `yaml:"synonyms"`
	Artefact string       `yaml:"artefact"`
}

// DocsSource is a folder, a file or a site.
type DocsSource struct {
	Path     string   `yaml:"path"`
	Crawl    string   `yaml:"crawl"`
	URL      string   `yaml:"url"`
	Style    string   `yaml:"style"`
	Version  string   `yaml:"version"`
	Language string   `yaml:"language"`
	Exclude  []string `yaml:"exclude"`
}

// Category is one kind of record. Exactly one of File, SQL, HTTP and LiveSQL is set.
type Category struct {
	Name    string   `yaml:"name"`
	Allow   Expr     `yaml:"allow"`
	Scope   Scope    `yaml:"scope"`
	Issuers []string `yaml:"issuers"`
	Fields  Fields   `yaml:"fields"`
	URL     string   `yaml:"url"`
	Engine  string   `yaml:"engine"`
	File    string   `yaml:"file"`
	SQL     *SQL     `yaml:"sql"`
	HTTP    *HTTP    `yaml:"http"`
	LiveSQL *LiveSQL `yaml:"live_sql"`
}

// SplitURL cuts the URL template before its first column, so that the start
// which all results share is not stored with each record.
func (c *Category) SplitURL() (start, rest string) {
	at := max(strings.IndexByte(c.URL, '{'), 0)
	return c.URL[:at], c.URL[at:]
}

// The engines that can hold a file's or a query's records.
const (
	EngineMemory     = "memory"
	EngineOpenSearch = "opensearch"
)

// ScopeKind says who draws a category's boundary.
type ScopeKind int

// The zero ScopeKind is a rule that was left out, which validation refuses.
const (
	ScopeNone   ScopeKind = iota + 1 // whoever is allowed sees every record
	ScopeSource                      // the live source draws it
	ScopeField                       // a column does
)

// Scope is the boundary inside a category.
type Scope struct {
	Kind   ScopeKind `yaml:"-"`
	Field  string    `yaml:"field"`
	To     Expr      `yaml:"to"`
	Unless Expr      `yaml:"unless"`
}

// Fields names the columns that are searched and returned. After loading,
// Search has its default and holds no column that Codes holds.
type Fields struct {
	ID       string   `yaml:"id"`
	Title    string   `yaml:"title"`
	Subtitle string   `yaml:"subtitle"`
	Search   []string `yaml:"search"`
	Codes    []string `yaml:"codes"`
	Metadata []string `yaml:"metadata"`
}

// SQL is a query whose rows are copied into an engine and kept fresh.
type SQL struct {
	Statement `yaml:",inline"`
	Refresh   time.Duration `yaml:"refresh"`
	UpdatedAt string        `yaml:"updated_at"`
	Deleted   string        `yaml:"deleted"`
	// MaxAge is zero where it follows the time that full reads take.
	MaxAge time.Duration `yaml:"max_age"`
}

// LiveSQL is a PostgreSQL query that is run for each search.
type LiveSQL struct {
	Statement `yaml:",inline"`
	Role      string        `yaml:"role"`
	Timeout   time.Duration `yaml:"timeout"`
}

// HTTP is an endpoint that answers with rows of JSON.
type HTTP struct {
	URL     string            `yaml:"url"`
	Rows    string            `yaml:"rows"`
	Token   Token             `yaml:"token"`
	Headers map[string]string `yaml:"headers"`
	Timeout time.Duration     `yaml:"timeout"`
}

// TokenKind says which credential of the caller's an endpoint gets.
type TokenKind int

// The zero TokenKind is a key that was left out, which validation refuses.
const (
	TokenNone TokenKind = iota + 1
	TokenForward
	TokenExchange
)

// Token is an endpoint's credential.
type Token struct {
	Kind     TokenKind `yaml:"-"`
	Exchange *Exchange `yaml:"exchange"`
}

// Exchange is an RFC 8693 token endpoint.
type Exchange struct {
	URL          string `yaml:"url"`
	ClientID     string `yaml:"client_id"`
	ClientSecret string `yaml:"client_secret"`
	Audience     string `yaml:"audience"`
}

// OpenSearch is the cluster behind `engine: opensearch`.
type OpenSearch struct {
	URL      string        `yaml:"url"`
	Prefix   string        `yaml:"prefix"`
	Username string        `yaml:"username"`
	Password string        `yaml:"password"`
	CAFile   string        `yaml:"ca_file"`
	Shards   int           `yaml:"shards"`
	Replicas int           `yaml:"replicas"`
	Timeout  time.Duration `yaml:"timeout"`
}

// Expectation is a case that `check` runs: a search of records or of docs.
type Expectation struct {
	Claims   map[string]any `yaml:"claims"`
	Search   string         `yaml:"search"`
	Category string         `yaml:"category"`
	Docs     string         `yaml:"docs"`
	Finds    []string       `yaml:"finds"`
	Never    []string       `yaml:"never"`
	At       Position       `yaml:"-"`
}
