package generator

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

// configure takes from a config file what it can. Judging the file is its
// generator's job, so a setting that cannot be read keeps its default.
func (s *Site) configure(name, text string) {
	switch s.Style {
	case Docusaurus:
		s.configureDocusaurus(newScript(text))
	case VitePress:
		s.configureVitePress(newScript(text))
	case MkDocs:
		s.configureMkDocs(text)
	case Mintlify:
		var config any
		_ = json.Unmarshal([]byte(text), &config)
		s.APIFolders = map[string]string{}
		s.findAPIs(config)
	case Hugo:
		s.configureHugo(name, text)
	case Plain:
	}
}

// script is a JavaScript config. It is never run: only literal values are seen.
type script string

var (
	lineComment = regexp.MustCompile(`(?m)(^|\s)//.*$`)
	quoted      = regexp.MustCompile(`["']([^"']*)["']`)
	parameter   = regexp.MustCompile(`:(\w+)(\*|\+|\(\.\*\))?`)
)

func newScript(text string) script { return script(lineComment.ReplaceAllString(text, "")) }

// value returns the first word, string, flat list or flat object that key is set to.
func (s script) value(key string) string {
	match := regexp.MustCompile(`\b` + key + `["']?\s*:\s*(\w+|"[^"]*"|'[^']*'|\[[^\]]*\]|\{[^}]*\})`).FindStringSubmatch(string(s))
	if match == nil {
		return ""
	}
	return match[1]
}

func (s script) strings(key string) []string {
	var all []string
	for _, match := range quoted.FindAllStringSubmatch(s.value(key), -1) {
		all = append(all, match[1])
	}
	return all
}

func (s script) string(key, otherwise string) string {
	return append(s.strings(key), otherwise)[0]
}

func (s *Site) configureDocusaurus(config script) {
	s.ending = map[string]ending{"true": endSlash, "false": endBare}[config.value("trailingSlash")]
	options := script(config.value("docs"))
	s.Content = path.Clean(options.string("path", "docs"))
	s.Route = strings.Trim(options.string("routeBasePath", "docs"), "/")
	s.unpublished = anchored(options.strings("exclude"))
}

func (s *Site) configureVitePress(config script) {
	if config.value("cleanUrls") == "true" {
		s.ending = endBare
	}
	s.Content = path.Clean(config.string("srcDir", "."))
	s.unpublished = anchored(config.strings("srcExclude"))
	for rules := config.strings("rewrites"); len(rules) >= 2; rules = rules[2:] {
		if from, err := regexp.Compile("^" + rewritePattern(rules[0]) + "$"); err == nil {
			s.rewrites = append(s.rewrites, rewrite{from, parameter.ReplaceAllString(rules[1], "$${$1}")})
		}
	}
}

func rewritePattern(rule string) string {
	return parameter.ReplaceAllStringFunc(rule, func(found string) string {
		match := parameter.FindStringSubmatch(found)
		if match[2] == "" {
			return "(?P<" + match[1] + ">[^/]+)"
		}
		return "(?P<" + match[1] + ">.*)"
	})
}

// anchored makes globs match from the top of the site only.
func anchored(globs []string) []string {
	for i, glob := range globs {
		globs[i] = path.Clean("/" + glob)
	}
	return globs
}

func (s *Site) configureMkDocs(text string) {
	var config struct {
		Content       string `yaml:"docs_dir"`
		DirectoryURLs *bool  `yaml:"use_directory_urls"`
		Excluded      string `yaml:"exclude_docs"`
		Drafts        string `yaml:"draft_docs"`
	}
	_ = yaml.Unmarshal([]byte(text), &config)
	if config.DirectoryURLs != nil && !*config.DirectoryURLs {
		s.ending = endHTML
	}
	s.Content = path.Clean(cmp.Or(config.Content, "docs"))
	s.unpublished = ignorePatterns("/templates/\n" + config.Excluded + "\n" + config.Drafts)
	s.unicodeAnchors = strings.Contains(text, "pymdownx.slugs.")
}

// ignorePatterns reads lines in the manner of .gitignore.
func ignorePatterns(text string) []string {
	var patterns []string
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(" "+line, " #")
		if line = strings.TrimSpace(line); line != "" {
			patterns = append(patterns, line)
		}
	}
	return patterns
}

func (s *Site) configureHugo(name, text string) {
	var config struct {
		Content    string         `toml:"contentDir" yaml:"contentDir"`
		Ugly       bool           `toml:"uglyURLs"   yaml:"uglyURLs"`
		Permalinks map[string]any `toml:"permalinks" yaml:"permalinks"`
	}
	if path.Ext(name) == ".toml" {
		_ = toml.Unmarshal([]byte(text), &config)
	} else {
		_ = yaml.Unmarshal([]byte(text), &config)
	}
	if config.Ugly {
		s.ending = endHTML
	}
	s.Content = path.Clean(cmp.Or(config.Content, "content"))
	if ofPages, ok := config.Permalinks["page"].(map[string]any); ok {
		config.Permalinks = ofPages
	}
	s.permalinks = map[string]string{}
	for section, value := range config.Permalinks {
		if pattern, ok := value.(string); ok {
			s.permalinks[section] = pattern
		}
	}
}

// findAPIs looks for "openapi" at every level of Mintlify's navigation.
func (s *Site) findAPIs(config any) {
	switch config := config.(type) {
	case []any:
		for _, item := range config {
			s.findAPIs(item)
		}
	case map[string]any:
		s.addAPI(config["openapi"], "")
		for _, key := range slices.Sorted(maps.Keys(config)) {
			s.findAPIs(config[key])
		}
	}
}

func (s *Site) addAPI(api any, directory string) {
	switch api := api.(type) {
	case string:
		s.APIFolders[path.Clean("/" + api)[1:]] = cmp.Or(strings.Trim(directory, "/"), "api-reference")
	case []any:
		for _, item := range api {
			s.addAPI(item, directory)
		}
	case map[string]any:
		directory, _ = api["directory"].(string)
		s.addAPI(api["source"], directory)
	}
}
