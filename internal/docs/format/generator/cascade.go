package generator

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/dowser-search/dowser/internal/docs"
	"github.com/dowser-search/dowser/internal/docs/budget"
	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/format/datatree"
	"github.com/dowser-search/dowser/internal/docs/format/frontmatter"
)

// cascade is front matter that is handed down to pages: by `cascade` in Hugo,
// and by a .meta.yml in Material for MkDocs.
type cascade struct {
	fields frontmatter.Fields
	target pageMatcher
	// err is set in place of the rest where the file cannot be read.
	err error
}

// SetFiles tells the site which files its source has, and reads what their
// folders hand down. project is nil where the site has no config file.
func (s *Site) SetFiles(names []string, files, project *folder.Folder) {
	s.files, s.cascades = make(map[string]bool, len(names)), map[string][]cascade{}
	for _, name := range names {
		s.files[name] = true
		for _, file := range s.cascadeFiles(name) {
			if _, isRead := s.cascades[file]; isRead {
				continue
			}
			if inSource, ok := under(path.Clean(s.base), file); ok {
				s.cascades[file] = s.readCascades(files, inSource)
			} else if !strings.HasPrefix(file, "../") {
				s.cascades[file] = s.readCascades(project, file)
			}
		}
	}
}

// cascadeFiles returns the files from which a page may inherit, the nearest first.
func (s *Site) cascadeFiles(name string) (files []string) {
	var names []string
	switch s.Style {
	case MkDocs:
		names = []string{".meta.yml"}
	case Hugo:
		names = spellings([]string{"_index." + s.languageOf(name), "_index"}, []string{".md", ".html", ".markdown"})
	case Plain, Docusaurus, VitePress, Mintlify:
		return nil
	}
	for _, dir := range ancestors(path.Join(s.base, name)) {
		for _, file := range names {
			files = append(files, path.Join(dir, file))
		}
	}
	return files
}

func (s *Site) readCascades(files *folder.Folder, name string) []cascade {
	var cascades []cascade
	data, err := files.Read(name)
	if err == nil {
		// The file is read again as a page, so only that reading counts against its source.
		err = budget.NewSource().One(func(cost *budget.Page) (err error) {
			text, _ := docs.Decode(data)
			cascades, err = s.parseCascades(text, cost)
			return err
		})
	}
	if err != nil && !isAbsent(err) {
		return []cascade{{err: fmt.Errorf("it inherits from %s, which cannot be read: %w", files.Path(name), err)}}
	}
	return cascades
}

func (s *Site) parseCascades(text string, cost *budget.Page) ([]cascade, error) {
	if s.Style == MkDocs {
		cost.Use(datatree.YAMLCost(text))
		fields, problem := frontmatter.ParseYAML(text)
		if problem != nil {
			return nil, errors.New(problem.Reason)
		}
		return []cascade{{fields: fields}}, nil
	}
	fields, _, problem := frontmatter.Cut(text, cost)
	if problem != nil {
		return nil, errors.New(problem.Reason)
	}
	return hugoCascades(fields)
}

// inherit adds to a page's front matter the keys that it does not set itself.
func (s *Site) inherit(name string, own frontmatter.Fields) (frontmatter.Fields, error) {
	var cascades []cascade
	for _, file := range s.cascadeFiles(name) {
		cascades = append(cascades, s.cascades[file]...)
	}
	cascades = append(cascades, s.hugo.cascades...)
	fields, parameters := own, own.Table("params")
	for _, c := range cascades {
		if c.err != nil {
			return nil, c.err
		}
		if s.isTarget(c.target, name) {
			fields = withMissing(fields, c.fields, s.Style == MkDocs)
			parameters = withMissing(parameters, c.fields.Table("params"), false)
		}
	}
	if s.Style == Hugo {
		// Hugo and its themes find a key under `params` too.
		fields = withMissing(fields, parameters, false)
	}
	return fields, nil
}

// withMissing returns fields with those keys of others that it lacks; if isDeep, in its tables too.
func withMissing(fields, others frontmatter.Fields, isDeep bool) frontmatter.Fields {
	merged := frontmatter.Fields{}
	maps.Copy(merged, others)
	for key, value := range fields {
		table, isTable := value.(frontmatter.Fields)
		if other, ok := others[key].(frontmatter.Fields); ok && isTable && isDeep {
			value = withMissing(table, other, true)
		}
		merged[key] = value
	}
	return merged
}
