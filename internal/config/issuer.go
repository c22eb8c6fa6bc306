package config

import "time"

// Expr is a CEL expression. Its Source is empty where the key was left out.
type Expr struct {
	Source string
	At     Position
}

// Issuer is a trusted source of tokens.
type Issuer struct {
	// Issuer is the tokens' iss claim, and where their keys are discovered.
	Issuer string `yaml:"issuer" required:"https://id.acme.example/"`
	// Audience lists the aud claims that are accepted.
	Audience []string `yaml:"audience" required:"[https://search.acme.example/mcp]"`
	// Require is a CEL rule over `claims`: unless it is true, the token gets 401.
	Require Expr `yaml:"require"`
	// Scopes are advertised to MCP clients, and not demanded.
	Scopes []string `yaml:"scopes"`
	// JWKSURL is where the keys are, in place of discovery.
	JWKSURL string `yaml:"jwks_url"`
	// Secret is an HS256 key of at least 32 bytes, in place of discovery.
	Secret string `yaml:"secret"`
	// Introspection asks the issuer about each token, in place of discovery.
	Introspection *Introspection `yaml:"introspection"`
	// Caller turns this issuer's claims into the facts that rules read.
	//
	// It is never nil after loading: a lone issuer takes the top-level one.
	Caller *Caller `yaml:"caller"`
}

// Introspection is an RFC 7662 endpoint.
type Introspection struct {
	URL          string `yaml:"url" required:"https://id.acme.example/introspect"`
	ClientID     string `yaml:"client_id"`
	ClientSecret string `yaml:"client_secret"`
	// Prefix starts each of the issuer's opaque tokens, and no others are sent to it.
	Prefix string `yaml:"prefix"`
}

// Caller turns one issuer's claims into the facts that rules read.
type Caller struct {
	// Keys are CEL expressions over `claims` and `lookup`.
	Keys map[string]Expr `yaml:",inline"`
	// Lookup fetches the rows that a token does not carry, such as memberships.
	Lookup *Lookup `yaml:"lookup"`
}

// Lookup is a caller's rows. Exactly one of SQL and HTTP is set.
type Lookup struct {
	// SQL is a query whose parameters are the args.
	SQL *Statement `yaml:"sql"`
	// HTTP is an endpoint whose URL and headers hold the args as {1}, {2} and so on.
	HTTP *HTTP `yaml:"http"`
	// Args are CEL expressions over `claims`.
	Args []Expr `yaml:"args" default:"claims.sub"`
	// TTL is how long the rows are kept, and so the bound on revocation; 0s asks on every call.
	TTL time.Duration `yaml:"ttl" default:"30s"`
}
