package api

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/fair"
	"github.com/dowser-search/dowser/internal/tabular/jsonenc"
)

// The bounds of the docs calls' arguments.
const (
	MaxDocsQuery     = 200
	DefaultDocsLimit = 5
	MaxDocsLimit     = 20
	maxURL           = 4096
	maxPart          = 10_000
	maxFetchedParts  = 10
)

// DocsAnswer is the result of search_docs.
type DocsAnswer struct {
	RequestID string
	Store     access.Store
	Query     string
	Results   []docs.Result
}

// SearchDocs is search_docs, with the arguments query, limit, version and language.
func (a *API) SearchDocs(ctx context.Context, call Call, args Args) (DocsAnswer, error) {
	if !call.Caller.readsDocs {
		return DocsAnswer{}, errForbidden
	}
	a.metrics.docsSearches.Inc()
	f := form{Args: args}
	query := docs.Query{
		Text:     f.required("query", MaxDocsQuery),
		Limit:    f.count("limit", DefaultDocsLimit, MaxDocsLimit),
		Version:  f.optional("version"),
		Language: f.optional("language"),
	}
	if err := f.err(); err != nil {
		return DocsAnswer{}, err
	}
	results, err := a.docs.Search(query)
	if err != nil {
		return DocsAnswer{}, docsError(err)
	}
	a.logDocsCall(ctx, call, "docs searched", slog.Int("results", len(results)))
	return DocsAnswer{call.RequestID, a.store(ctx, call.Caller), query.Text, results}, nil
}

// Reading is the result of read_docs.
type Reading struct {
	RequestID string `json:"request_id"`
	docs.Reading
}

// ReadDocs is read_docs, with the arguments url and part.
func (a *API) ReadDocs(ctx context.Context, call Call, args Args) (Reading, error) {
	f := form{Args: args}
	url, part := f.required("url", maxURL), f.count("part", 1, maxPart)
	reading, err := a.read(ctx, call, &f, url, part)
	return Reading{call.RequestID, reading}, err
}

// FetchDocs is ReadDocs for clients that know nothing of parts: it takes the
// URL as the argument id, and joins the parts. Part is the last one joined.
func (a *API) FetchDocs(ctx context.Context, call Call, args Args) (docs.Reading, error) {
	f := form{Args: args}
	url := f.required("id", maxURL)
	whole, err := a.read(ctx, call, &f, url, 1)
	parts := []string{whole.Markdown}
	for err == nil && whole.Part < min(whole.Parts, maxFetchedParts) {
		var next docs.Reading
		next, err = a.docs.Read(url, whole.Part+1)
		parts, whole.Part = append(parts, next.Markdown), next.Part
		err = cmp.Or(err, fair.TurnOf(ctx).Pace(ctx))
	}
	whole.Markdown = strings.Join(parts, "")
	return whole, docsError(err)
}

func (a *API) read(ctx context.Context, call Call, f *form, url string, part int) (docs.Reading, error) {
	if !call.Caller.readsDocs {
		return docs.Reading{}, errForbidden
	}
	a.metrics.docsReads.Inc()
	if err := f.err(); err != nil {
		return docs.Reading{}, err
	}
	reading, err := a.docs.Read(url, part)
	if err == nil {
		a.logDocsCall(ctx, call, "docs read")
	}
	return reading, docsError(err)
}

// logDocsCall goes straight to the handler: a Logger would also look up its caller's line, for half as much again.
func (a *API) logDocsCall(ctx context.Context, call Call, message string, more ...slog.Attr) {
	if a.routineLog.Enabled(ctx, slog.LevelInfo) {
		record := slog.NewRecord(time.Now(), slog.LevelInfo, message, 0)
		record.AddAttrs(slog.String("request_id", call.RequestID))
		record.AddAttrs(more...)
		_ = a.routineLog.Handler().Handle(ctx, record) // as a Logger does
	}
}

func docsError(err error) error {
	switch {
	case errors.Is(err, docs.ErrNoIndex):
		return internalError("The reference artefact is not present in this deployment.", err)
	case errors.Is(err, docs.ErrNoPart):
		return validationFailed(FieldError{Pointer: "/part", Detail: "The part field is past the last part of this page."})
	case errors.Is(err, docs.ErrNotFound):
		return NotFound("The documentation has no page or section at this URL.", "Search the documentation, and pass the URL of a result unchanged.")
	}
	return err
}

// AppendJSON appends the answer as the API sends it.
func (d *DocsAnswer) AppendJSON(dst []byte) []byte {
	dst = jsonenc.AppendString(append(dst, `{"request_id":`...), d.RequestID)
	dst = strconv.AppendInt(append(dst, `,"store":{"id":`...), d.Store.ID, 10)
	if d.Store.Key != "" {
		dst = jsonenc.AppendString(append(dst, `,"key":`...), d.Store.Key)
	}
	dst = jsonenc.AppendString(append(dst, `,"name":`...), d.Store.Name)
	dst = jsonenc.AppendString(append(dst, `},"query":`...), d.Query)
	dst = append(dst, `,"results":[`...)
	for i := range d.Results {
		if i > 0 {
			dst = append(dst, ',')
		}
		r := &d.Results[i]
		dst = jsonenc.AppendString(append(dst, `{"title":`...), r.Title)
		dst = jsonenc.AppendString(append(dst, `,"section":`...), r.Section)
		dst = jsonenc.AppendString(append(dst, `,"excerpt":`...), r.Excerpt)
		dst = jsonenc.AppendString(append(dst, `,"url":`...), r.URL)
		if r.Snippet != "" {
			dst = jsonenc.AppendString(append(dst, `,"snippet":`...), r.Snippet)
		}
		dst = append(dst, '}')
	}
	return append(dst, `]}`...)
}
