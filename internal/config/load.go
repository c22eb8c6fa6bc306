package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
)

// These limits on a file are judgements, set far above real use.
const (
	maxBytes  = 4 << 20
	maxValues = 200_000 // aliases count each time they are used
	maxDepth  = 64
)

// Load reads the file for a command that uses the given parts of it.
func Load(path string, uses Use) (*Config, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: name the config file with --config, or write one with `dowser init`", path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data, uses)
}

// Parse is Load for a file that is already in memory. The path names it in
// messages, and anchors the relative paths in it.
func Parse(path string, data []byte, uses Use) (*Config, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s is over %d MiB, the limit for a config file", path, maxBytes>>20)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	doc, err := parseYAML(path, data)
	if err != nil {
		return nil, err
	}
	var cfg Config
	report := newReport(path)
	decoder := decoder{report: report, doc: doc}
	decoder.decode(doc.root, reflect.ValueOf(&cfg).Elem(), &place{line: doc.root.Line})
	// A key that could not be read would only be reported again, as missing.
	if len(report.problems) == 0 {
		report.unsetVariables(cfg.unused(uses))
		validator{report: report, cfg: &cfg, dir: dir}.validate(uses)
	}
	if err := report.err(); err != nil {
		return nil, err
	}
	return &cfg, nil
}

// ForDocs returns the config that stands in for a file where a command is
// given only the path of some documentation, and perhaps where it is published.
func ForDocs(path, url string) (*Config, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	if err := checkLink(url); err != nil {
		return nil, fmt.Errorf("the docs' URL %w", err)
	}
	// There is no rate limit, since only this machine can call and there is no file in which to turn it off.
	cfg, err := Parse(path, []byte("{rate_limit: 0, docs: {sources: [{path: .}]}}"), Everything)
	if err != nil {
		return nil, err
	}
	cfg.Docs.Sources[0] = DocsSource{Path: path, URL: url}
	return cfg, nil
}
