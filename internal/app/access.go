package app

import (
	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/access/lookup"
	"github.com/dowser-search/dowser/internal/auth"
	"github.com/dowser-search/dowser/internal/config"
	"github.com/dowser-search/dowser/internal/outbound"
)

// openVerifier builds what checks tokens.
func (a *App) openVerifier() (err error) {
	a.Verifier, err = auth.New(a.Config.Auth, a.Runner)
	return err
}

func (a *App) compileRules(uses config.Use) (err error) {
	rules := a.Config
	if uses&config.Rules == 0 {
		rules = &config.Config{Product: a.Config.Product}
	}
	lookups := map[string]access.Lookup{}
	for _, issuer := range rules.Auth {
		if cfg := issuer.Caller.Lookup; cfg != nil {
			lookups[issuer.Issuer], err = lookup.Open(lookupOptions(issuer.Issuer, cfg), &a.pools, a.Runner)
			if err != nil {
				return err
			}
		}
	}
	a.Policy, err = access.Compile(rules, lookups, a.log)
	return err
}

func lookupOptions(issuer string, cfg *config.Lookup) lookup.Options {
	opts := lookup.Options{Issuer: issuer, TTL: cfg.TTL}
	if cfg.HTTP != nil {
		opts.HTTP = &lookup.HTTP{Endpoint: endpointOptions(cfg.HTTP), Rows: cfg.HTTP.Rows}
	} else {
		opts.SQL = &lookup.SQL{URL: cfg.SQL.URL, Query: cfg.SQL.Query, Parameters: len(cfg.Args)}
	}
	return opts
}

func endpointOptions(cfg *config.HTTP) outbound.Options {
	opts := outbound.Options{URL: cfg.URL, Headers: cfg.Headers, ForwardToken: cfg.Token.Kind == config.TokenForward, Timeout: cfg.Timeout}
	if x := cfg.Token.Exchange; x != nil {
		opts.Exchange = &outbound.Exchange{
			Client:   outbound.OAuthClient{URL: x.URL, ID: x.ClientID, Secret: x.ClientSecret},
			Audience: x.Audience,
		}
	}
	return opts
}
