package admin

import (
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"sync"
	"time"

	"github.com/dowser-search/dowser/internal/api"
	"github.com/dowser-search/dowser/internal/health"
)

//go:embed status.html
var statusHTML string

// statusTemplate is parsed on first use, so that commands which serve nothing start sooner.
var statusTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("status").Funcs(template.FuncMap{"ago": ago}).Parse(statusHTML))
})

type statusPage struct {
	api     *api.API
	board   *health.Board
	version string
}

type statusView struct {
	Version string
	Sources []sourceView
	Misses  []api.Miss
}

type sourceView struct {
	health.Status
	State string
}

func (p *statusPage) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	view := statusView{Version: p.version, Misses: p.api.Misses()}
	for _, source := range p.board.Sources() {
		view.Sources = append(view.Sources, sourceView{source.Status(), state(source)})
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	_ = statusTemplate().Execute(w, view) // fails only where the client has gone
}

func state(source *health.Source) string {
	switch status, err := source.Status(), source.Usable(); {
	case !status.Settled:
		return "loading"
	case errors.Is(err, health.ErrStale):
		return "too old to serve"
	case err != nil:
		return "failed"
	case status.Err != nil:
		return "serving the last good load"
	}
	return "ok"
}

func ago(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return time.Since(t).Round(time.Second).String() + " ago"
}
