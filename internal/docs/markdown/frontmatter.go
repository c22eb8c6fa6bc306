package markdown

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/generator"
	"github.com/dowser-search/dowser/internal/docs/tree"
)

// frontMatter is the data above a page's text, with keys in lower case.
type frontMatter map[string]any

var (
	// yamlOpening tells front matter from a rule: its first lines hold a key, or its end.
	yamlOpening = regexp.MustCompile(`^\s*---[ \t]*\n(?:[ \t]*(?:#.*)?\n)*(?:---|(?:[^\n-].*\n)*?[ \t]*["']?[\w$.:-]+["']?[ \t]*:)`)
	yamlBlock   = regexp.MustCompile(`(?sm)\A(\s*)---[ \t]*$(.*?)^(?:---|\.\.\.)[ \t]*$`)
	tomlBlock   = regexp.MustCompile(`(?sm)\A(\s*)\+\+\+[ \t]*$(.*?)^\+\+\+[ \t]*$`)
	jsonOpening = regexp.MustCompile(`^\{\s*"[^"\n]+"\s*:`)
)

// cutFrontMatter parts a file into its front matter and its text.
func cutFrontMatter(text string) (frontMatter, string, *docs.Problem) {
	var fields map[string]any
	var end int
	var problem *docs.Problem
	switch {
	case yamlOpening.MatchString(text):
		fields, end, problem = yamlMatter(text)
	case strings.HasPrefix(strings.TrimSpace(text), "+++"):
		fields, end, problem = tomlMatter(text)
	case jsonOpening.MatchString(text):
		decoder := json.NewDecoder(strings.NewReader(text))
		problem = tree.JSONProblem(text, decoder.Decode(&fields))
		end = int(decoder.InputOffset())
	}
	matter := frontMatter{}
	for key, value := range fields {
		if _, hasLower := fields[strings.ToLower(key)]; !hasLower || key == strings.ToLower(key) {
			matter[strings.ToLower(key)] = value
		}
	}
	return matter, text[end:], problem
}

func yamlMatter(text string) (fields map[string]any, end int, problem *docs.Problem) {
	match := yamlBlock.FindStringSubmatch(text)
	if match == nil {
		return nil, 0, &docs.Problem{Line: 1, Reason: `no "---" closes it`}
	}
	root, problem := tree.ParseYAML(strings.Repeat("\n", strings.Count(match[1], "\n")) + match[2])
	fields, _ = plainValue(root, 2).(map[string]any)
	return fields, len(match[0]), problem
}

// plainValue converts the top levels of a tree, keeping scalars as they were written.
func plainValue(node *tree.Node, depth int) any {
	if depth == 0 || node.Len() == 0 || depth == 1 && node.Len() > maxListed {
		return node.Text()
	}
	if node.IsList() {
		var list []any
		for _, item := range node.All() {
			list = append(list, item.Text())
		}
		return list
	}
	fields := map[string]any{}
	for key, value := range node.All() {
		fields[key] = plainValue(value, depth-1)
	}
	return fields
}

func tomlMatter(text string) (fields map[string]any, end int, problem *docs.Problem) {
	match := tomlBlock.FindStringSubmatch(text)
	if match == nil {
		return nil, 0, &docs.Problem{Line: 1, Reason: `no "+++" closes it`}
	}
	if len(match[2]) > maxTOML {
		return nil, 0, &docs.Problem{Line: 1, Reason: fmt.Sprintf("it is over %d KiB of TOML", maxTOML>>10)}
	}
	if err := toml.Unmarshal([]byte(match[1]+match[2]), &fields); err != nil {
		failure := toml.ParseError{Message: err.Error()}
		errors.As(err, &failure)
		problem = &docs.Problem{Line: failure.Position.Line, Reason: failure.Message}
	}
	return fields, len(match[0]), problem
}

// text returns the scalar at a key such as "title" or "search.exclude".
func (m frontMatter) text(key string) string {
	outer, inner, nested := strings.Cut(key, ".")
	switch value := m[outer].(type) {
	case map[string]any:
		return frontMatter(value).text(inner)
	case time.Time:
		return value.Format(time.RFC3339)
	case string, bool, int64, float64:
		if !nested {
			return strings.TrimSpace(fmt.Sprint(value))
		}
	}
	return ""
}

func (m frontMatter) isOn(key string) bool {
	value := strings.ToLower(m.text(key))
	return value == "true" || value == "yes" || value == "on"
}

func (m frontMatter) isOff(key string) bool {
	value := strings.ToLower(m.text(key))
	return value == "false" || value == "no" || value == "never"
}

// time returns the zero time where key holds no date.
func (m frontMatter) time(key string) time.Time {
	text := m.text(key)
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at
	}
	at, _ := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return at
}

// hides reports whether the page is kept from readers or from search.
func (m frontMatter) hides(style generator.Style) bool {
	if m.isOn("draft") || m.isOn("unlisted") || m.isOn("noindex") || m.isOn("search.exclude") ||
		m.isOff("published") || m.isOff("search") {
		return true
	}
	if style == generator.Mintlify {
		// A page with a URL is only a link in the menu.
		return m.isOn("hidden") || strings.Contains(m.text("url"), "://")
	}
	if style == generator.Hugo {
		now, expiry := time.Now(), m.time("expirydate")
		return m.isOn("headless") || m.isOff("build.render") || m.isOff("_build.render") ||
			cmp.Or(m.time("publishdate"), m.time("date")).After(now) || !expiry.IsZero() && expiry.Before(now)
	}
	return false
}

func (m frontMatter) title() string {
	return docs.OneLine(strings.ReplaceAll(cmp.Or(m.text("title"), m.text("hero.name")), "`", ""))
}

func (m frontMatter) keywords() []string {
	var words []string
	for _, key := range []string{"description", "summary", "subtitle", "sidebar_label", "sidebartitle", "linktitle", "hero.text", "hero.tagline", "keywords", "tags"} {
		items, isList := m[key].([]any)
		if !isList {
			items = []any{m.text(key)}
		}
		for _, item := range items {
			if word, _ := item.(string); strings.TrimSpace(word) != "" {
				words = append(words, docs.OneLine(word))
			}
		}
	}
	return words
}

func (m frontMatter) address(name string) generator.Page {
	return generator.Page{
		Name: name, ID: m.text("id"), Slug: m.text("slug"), URL: m.text("url"),
		Title: m.text("title"), Date: m.time("date"), KeepsNumbers: m.isOff("parse_number_prefixes"),
	}
}
