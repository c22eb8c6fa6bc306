package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/auth"
	"github.com/dowser-search/dowser/internal/config"
)

// configFlag gives a command --config.
func configFlag(cmd *cobra.Command) *string {
	path := cmd.Flags().StringP("config", "c", "dowser.yaml", "the config `file`")
	cobra.CheckErr(cmd.MarkFlagFilename("config", "yaml", "yml"))
	return path
}

// setup is a config file, or the path of some docs in place of one.
type setup struct {
	file          *string
	docs, docsURL string
}

// setupFlags gives a command --config, --docs and --docs-url.
func setupFlags(cmd *cobra.Command) *setup {
	s := &setup{file: configFlag(cmd)}
	cmd.Flags().StringVar(&s.docs, "docs", "", "use the docs at this `path`, with no config file")
	cmd.Flags().StringVar(&s.docsURL, "docs-url", "", "the `URL` that links to those docs start with (default: the path's file: URL)")
	cmd.MarkFlagsMutuallyExclusive("config", "docs")
	return s
}

func (s *setup) load(uses config.Use) (*config.Config, error) {
	switch {
	case s.docs != "":
		return config.ForDocs(s.docs, s.docsURL)
	case s.docsURL != "":
		return nil, usageError{errors.New("--docs-url needs --docs: in a config file, each source has a url of its own")}
	}
	return config.Load(*s.file, uses)
}

// open loads the config and builds the services for the parts that a command uses.
func (s *setup) open(uses config.Use, log *slog.Logger) (*app.App, error) {
	cfg, err := s.load(uses)
	if err != nil {
		return nil, err
	}
	return app.New(cfg, uses, log)
}

// logLevelFlag gives a command that keeps running --log-level.
func logLevelFlag(cmd *cobra.Command) *slog.Level {
	level := new(slog.Level)
	cmd.Flags().TextVar(level, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
	return level
}

// environmentToken returns the token that a command acts with unless it is told otherwise.
func environmentToken() string { return bareToken(os.Getenv("DOWSER_TOKEN")) }

// bareToken forgives a token that was pasted with its header's scheme.
func bareToken(pasted string) string {
	return strings.TrimPrefix(strings.TrimSpace(pasted), "Bearer ")
}

// caller is who a terminal command acts as.
type caller struct{ token, claims string }

// callerFlags gives a command --token and --claims.
func callerFlags(cmd *cobra.Command) *caller {
	c := new(caller)
	cmd.Flags().StringVar(&c.token, "token", "", "act as the bearer of this `token` (default: $DOWSER_TOKEN)")
	cmd.Flags().StringVar(&c.claims, "claims", "", "act as someone with these claims, a `JSON` object, and no token")
	cmd.MarkFlagsMutuallyExclusive("token", "claims")
	return c
}

// uses returns the parts of the config that it takes to know what the caller may see.
func (c *caller) uses() config.Use {
	if c.claims != "" {
		return config.Rules
	}
	return config.Rules | config.Tokens
}

func (c *caller) identity(ctx context.Context, a *app.App) (*access.Identity, error) {
	if c.claims != "" {
		id, err := a.Verifier.Assume(ctx, []byte(c.claims))
		return id, withRule(err)
	}
	token := cmp.Or(bareToken(c.token), environmentToken())
	if token == "" {
		return nil, usageError{errors.New("say who the caller is, with --token, --claims or DOWSER_TOKEN")}
	}
	id, err := a.Verifier.Verify(ctx, token)
	if err == nil && id.DocsOnly {
		err = auth.ErrDocsOnly
	}
	if err != nil {
		return nil, fmt.Errorf("the token was not accepted: %w", withRule(err))
	}
	return id, nil
}

// withRule adds to a refusal by `require` what a client is not told.
func withRule(err error) error {
	if unmet, ok := errors.AsType[*access.RequirementError](err); ok {
		return fmt.Errorf("%w: %s", err, unmet.Detail)
	}
	return err
}
