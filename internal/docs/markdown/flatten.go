package markdown

import "github.com/dowser-search/dowser/internal/docs"

type origin struct{ from, file int }

type flattened struct {
	text     []byte
	origins  []origin
	includes []string
	problems []docs.Problem
	refused  bool
}

func flatten(_ *Site, _, _, text string, at int, _ frontMatter) *flattened {
	return &flattened{text: []byte(text[at:]), origins: []origin{{}}}
}

func tooDeep(string) int { return 0 }
