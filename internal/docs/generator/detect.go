package generator

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/dowser-search/dowser/internal/docs/folder"
)

// configs lists the files by which each generator is known.
var configs = []struct {
	style Style
	names []string
	// signs are words of which a file with a common name must hold one.
	signs []string
}{
	{style: Docusaurus, names: []string{"docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs", "docusaurus.config.mts", "docusaurus.config.cjs"}},
	{style: MkDocs, names: []string{"mkdocs.yml", "mkdocs.yaml"}},
	{style: VitePress, names: []string{".vitepress/config.js", ".vitepress/config.ts", ".vitepress/config.mjs", ".vitepress/config.mts", ".vitepress/config/index.js", ".vitepress/config/index.ts", ".vitepress/config/index.mjs", ".vitepress/config/index.mts"}},
	{style: Mintlify, names: []string{"mint.json"}},
	{style: Mintlify, names: []string{"docs.json"}, signs: []string{`"navigation"`, `"theme"`, `"name"`, "mintlify"}},
	{style: Hugo, names: []string{"hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config/_default/hugo.toml", "config/_default/hugo.yaml"}},
	{style: Hugo, names: []string{"config.toml", "config.yaml", "config/_default/config.toml", "config/_default/config.yaml"}, signs: []string{"baseURL", "baseurl"}},
}

// Detect finds the generator of the pages in dir by a config file in or
// beside it. A style other than Plain is taken as given, and only its own
// config file is looked for. The files looked for are noted in seen.
func Detect(dir string, style Style, seen *folder.Snapshot) *Site {
	for _, project := range projectDirs(dir) {
		files, err := folder.Open(project, seen)
		if err != nil {
			continue
		}
		site := detectIn(files, style, project == dir)
		files.Close()
		if site != nil {
			site.Project = project
			return site
		}
	}
	return &Site{Style: style}
}

// projectDirs returns the places where the config of the pages in dir may lie.
func projectDirs(dir string) []string {
	parent := filepath.Dir(dir)
	if name := filepath.Base(parent); name == "versioned_docs" || name == "content" {
		return []string{dir, parent, filepath.Dir(parent)}
	}
	return []string{dir, parent}
}

func detectIn(files *folder.Folder, style Style, isSource bool) *Site {
	for _, config := range configs {
		if cmp.Or(style, config.style) != config.style {
			continue
		}
		for _, name := range config.names {
			data, err := files.Read(name)
			text, _ := folder.Text(data)
			if err != nil || !holdsAny(text, config.signs) {
				continue
			}
			site := &Site{Style: config.style}
			site.configure(name, text)
			if site.Style == Mintlify {
				ignored, _ := files.Read(".mintignore")
				site.unpublished = ignorePatterns(string(ignored))
			}
			if !isSource || !isDir(files, site.Content) {
				site.Content, site.Route = "", ""
			}
			return site
		}
	}
	return nil
}

func isDir(files *folder.Folder, name string) bool {
	info, err := files.Stat(name)
	return err == nil && info.IsDir()
}

func holdsAny(text string, signs []string) bool {
	for _, sign := range signs {
		if strings.Contains(text, sign) {
			return true
		}
	}
	return len(signs) == 0
}
