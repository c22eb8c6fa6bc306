package demo

import (
	"bytes"
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"slices"

	"github.com/dowser-search/dowser/internal/app"
	"github.com/dowser-search/dowser/internal/auth/issuer"
)

// contentPolicy is as strict as any console's, which shows that the omnibox needs no exception.
const contentPolicy = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed static templates
var assets embed.FS

// site is the demo's home page, and the pages that its results link to.
type site struct {
	app      *app.App
	provider *issuer.Issuer
	articles map[string]article
	log      *slog.Logger
}

// page is what the templates read.
type page struct {
	Title    string
	Personas []signedIn
	// Chosen is the key of the persona whom the omnibox searches as.
	Chosen string
	// Category is set on a record's page, and Sections on a page of the docs.
	Category string
	// Readable is whether the category has long text, without which its records can only be searched for.
	Readable bool
	Sections []articleSection
}

func (s *site) routes() http.Handler {
	parse := func(name string) *template.Template {
		return template.Must(template.ParseFS(assets, "templates/layout.html", "templates/"+name))
	}
	home, record, docs := parse("home.html"), parse("record.html"), parse("docs.html")

	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(assets))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		s.render(w, r, home, page{Title: "Who sees what"})
	})
	for _, category := range s.app.Config.Categories {
		mux.HandleFunc("GET /"+category.Name+"/{key}", func(w http.ResponseWriter, r *http.Request) {
			s.render(w, r, record, page{Title: r.PathValue("key"), Category: category.Name, Readable: len(category.Fields.Text) > 0})
		})
	}
	mux.HandleFunc("GET /docs/", func(w http.ResponseWriter, r *http.Request) {
		if a, ok := s.articles[s.app.Config.PublicURL+r.URL.Path]; ok {
			s.render(w, r, docs, page{Title: a.Title, Sections: a.Sections})
		} else {
			http.NotFound(w, r)
		}
	})
	return mux
}

func (s *site) render(w http.ResponseWriter, r *http.Request, layout *template.Template, p page) {
	var err error
	p.Personas, err = s.signIn(r.Context())
	if err != nil {
		s.fail(w, err)
		return
	}
	asked := slices.IndexFunc(personas, func(p persona) bool { return p.Key == r.URL.Query().Get("as") })
	p.Chosen = personas[max(asked, 0)].Key

	var html bytes.Buffer
	if err := layout.Execute(&html, p); err != nil {
		s.fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Cache-Control", "no-store")
	_, _ = html.WriteTo(w) // The visitor has gone.
}

func (s *site) fail(w http.ResponseWriter, err error) {
	s.log.Error("a page of the demo failed", "error", err)
	http.Error(w, "This page could not be made; the demo's log says why.", http.StatusInternalServerError)
}
