package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var requestIDForm = regexp.MustCompile(`^req_[0-7][0-9a-hjkmnp-tv-z]{25}$`)

func TestSearchDocsContract(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "rate_limit: 0")
	shop.eachWay(t, func(t *testing.T, _ *server, call toolCaller) {
		search := func(args arguments) docsAnswer {
			t.Helper()
			return succeeded[docsAnswer](t, call(t, shop.nobody, "search_docs", args)) // no permission is needed
		}

		example := succeeded[arguments](t, call(t, shop.member, "search_docs", arguments{"query": "retry writes with idempotency", "limit": 1}))
		id, _ := example["request_id"].(string)
		if !requestIDForm.MatchString(id) {
			t.Errorf("request_id is %q", id)
		}
		same(t, example, arguments{
			"request_id": id,
			"store":      arguments{"id": 12.0, "name": "Demo Signs"},
			"query":      "retry writes with idempotency",
			"results": []any{arguments{
				"title": "Retry writes with idempotency", "section": "Errors and retries", "excerpt": retryText, "url": retryURL,
			}},
		})

		// The title, the document's name and the body all match; the best comes first.
		same(t, search(arguments{"query": "lettering"}).Results[0].Title, "Lettering")
		same(t, search(arguments{"query": "glossary"}).Results[0].Section, "Glossary")
		same(t, search(arguments{"query": "replays"}).urls(), []string{retryURL})
		same(t, search(arguments{"query": "writes"}).urls(), []string{retryURL, "https://docs.signs.example/glossary#lettering"})

		excerpt := search(arguments{"query": "lettering"}).Results[0].Excerpt
		if n := utf8.RuneCountInString(excerpt); n > 400 || n < 350 || !strings.HasPrefix(excerpt, "Façade écriture") {
			t.Errorf("an excerpt of %d characters: %s", n, excerpt)
		}

		same(t, len(search(arguments{"query": "centimetres"}).Results), 5)
		same(t, len(search(arguments{"query": "centimetres", "limit": 20}).Results), 20)

		nothing := succeeded[arguments](t, call(t, shop.nobody, "search_docs", arguments{"query": `zeppelin "quoted" \`}))
		same(t, encode(t, nothing["results"]), "[]")
		same(t, nothing["query"], any(`zeppelin "quoted" \`))
		same(t, nothing["store"], any(arguments{"id": 0.0, "name": "Sign Shop"}))
		if nothing["request_id"] == id {
			t.Error("two calls share a request_id")
		}
		same(t, search(arguments{"query": "acme"}).urls(), nil) // records are not documentation
		same(t, search(arguments{"query": strings.Repeat("é", 200)}).urls(), nil)
	})
}

func TestSearchDocsValidation(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "rate_limit: 0")
	shop.eachWay(t, func(t *testing.T, _ *server, call toolCaller) {
		refuse := func(args arguments, pointers ...string) apiFailure {
			t.Helper()
			failure := failedWith(t, call(t, shop.nobody, "search_docs", args), "validation_failed")
			var got []string
			for _, field := range failure.Error.Errors {
				got = append(got, field.Pointer)
			}
			same(t, got, pointers)
			same(t, failure.Error.Pointer, pointers[0])
			same(t, failure.Error.Status, http.StatusUnprocessableEntity)
			return failure
		}
		for _, args := range []arguments{{"query": ""}, {"query": " \t\u00a0"}, {}} {
			e := refuse(args, "/query").Error
			same(t, []string{e.Title, e.Detail, e.Recovery}, []string{
				"Validation failed",
				"The query field is required.",
				"Correct every field listed in errors, using its pointer to locate the value and allowed_values where one is given, then call the tool again.",
			})
		}
		contains(t, refuse(arguments{"query": strings.Repeat("é", 201)}, "/query").Error.Detail, "200")
		for _, limit := range []any{0, 21, -1, 1.5, "five", "NaN", true, 1e30} {
			refuse(arguments{"query": "retry", "limit": limit}, "/limit")
		}
		refuse(arguments{"limit": 0}, "/query", "/limit")
		if carriesTypes(t) {
			refuse(arguments{"query": 5, "version": 2}, "/query", "/version")
			same(t, len(succeeded[docsAnswer](t, call(t, shop.nobody, "search_docs", arguments{"query": "centimetres", "limit": nil})).Results), 5)
		}
	})
}

func TestMissingArtefactIsAnInternalError(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "")
	shop.write("dowser.yaml", trustIssuer+"docs: {artefact: absent.dowser}\n")
	shop.eachWay(t, func(t *testing.T, s *server, call toolCaller) {
		failure := failedWith(t, call(t, shop.nobody, "search_docs", arguments{"query": "retry"}), "internal_error")
		same(t, failure.Error.Detail, "The reference artefact is not present in this deployment.")
		same(t, failure.Error.Recovery, "Quote request_id when reporting it; no argument change will help.")
		if !requestIDForm.MatchString(failure.RequestID) {
			t.Errorf("request_id is %q", failure.RequestID)
		}
		if !strings.HasSuffix(t.Name(), "stdio") {
			s.await(failure.RequestID)
		}
	})
}

func TestReadDocsContract(t *testing.T) {
	t.Parallel()
	shop := newSignShop(t, "rate_limit: 0")
	type reading struct {
		Title, URL, Markdown string
		Part, Parts          int
	}
	shop.eachWay(t, func(t *testing.T, _ *server, call toolCaller) {
		section := succeeded[reading](t, call(t, shop.nobody, "read_docs", arguments{"url": retryURL}))
		contains(t, section.Markdown, retryText)
		lacks(t, section.Markdown, "Every failure")
		same(t, section, reading{"Retry writes with idempotency", retryURL, section.Markdown, 1, 1})

		page, _, _ := strings.Cut(retryURL, "#")
		contains(t, succeeded[reading](t, call(t, shop.nobody, "read_docs", arguments{"url": page})).Markdown, "Every failure", retryText)

		failedWith(t, call(t, shop.nobody, "read_docs", arguments{"url": "https://docs.signs.example/absent"}), "not_found")
		same(t, failedWith(t, call(t, shop.nobody, "read_docs", arguments{"url": page, "part": 2}), "validation_failed").Error.Pointer, "/part")
		same(t, failedWith(t, call(t, shop.nobody, "read_docs", arguments{}), "validation_failed").Error.Pointer, "/url")
	})
}
