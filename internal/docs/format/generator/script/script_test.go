package script_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dowser-search/dowser/internal/docs/folder"
	"github.com/dowser-search/dowser/internal/docs/format/generator/script"
)

// exclusions returns the items that a config's `exclude` may have, or why they are unknown.
func exclusions(t *testing.T, config string) string {
	t.Helper()
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"config.ts":     {Data: []byte(config)},
		"lib/index.ts":  {Data: []byte("export const list: string[] = ['a']\nexport default {exclude: list}\nexport function wrap(c) { return {...c, title: 'x'} }")},
		"lib/again.mjs": {Data: []byte("export {list as named} from './index.js'")},
		"common.js":     {Data: []byte("const list = ['a']\nmodule.exports = {list}")},
		"list.json":     {Data: []byte(`["a"]`)},
		"broken.js":     {Data: []byte("\n\nmodule.exports = [")},
	})
	if err != nil {
		t.Fatal(err)
	}
	files, err := folder.Open(dir, &folder.Snapshot{})
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	items := script.Load(files, "config.ts").Get("exclude").Items()
	if err := items.CheckKnown("it"); err != nil {
		return strings.TrimPrefix(err.Error(), dir+string(os.PathSeparator))
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(items.Texts()))), " ")
}

func TestWhatCanBeRead(t *testing.T) {
	for config, want := range map[string]string{
		"": "",
		"export default {title: 'exclude: [\"x\"]', /* exclude: ['y'] */ nested: {exclude: ['z']}}":        "",
		"module.exports = {editUrl: ({p}) => `${p}}`, edit() { return /}/ }, 'exclude': ['a', `b`]}":       "a b",
		"const c: Config = {exclude: ['a'] as const} satisfies Options<string>\nexport default c":          "a",
		"const d = 'in'; const l = [`${d}/a`, d + '/b']; export default {exclude: [...l, 'it\\'s \"é\"']}": "in/a in/b it's \"é\"",
		"const exclude = ['a']; const base = {exclude}; export default {exclude: ['x'], ...base}":          "a",
		"export default {...require('theme'), exclude: ['a']}":                                             "a",
		"export default {exclude: ['a'], ...(process.env.X && {exclude: ['b']})}":                          "a b",
		"export default {exclude: process.env.X ? [] : ['a']}":                                             "a",
		"let l = []; if (process.env.X) l = ['a']; export default {exclude: l}":                            "a",
		"export default {exclude: ['a', process.env.X && 'b'].concat(['c'], 'd').filter(Boolean)}":         "a b c d",
		"export default async function () { const x = await import('x'); return {x, exclude: ['a']} }":     "a",
		"module.exports = async () => { if (f()) return {exclude: ['a']}; return {exclude: ['b']} }":       "a b",
		"import {defineConfig, withPwa} from 'x'; export default withPwa(defineConfig({exclude: ['a']}))":  "a",
		"const make = ({l, m = 'b'}) => ({exclude: [...l, m]}); export default make({l: ['a']})":           "a b",
		"const c = {exclude: ['a']}; console.log(c); c.title = 'x'; export {c as default}":                 "a",
		"export default {exclude: ['a'], webpack(rule) { rule.exclude = /x/ }}":                            "a",
		"export default Object.assign({}, {exclude: ['a']})":                                               "a",
		"import {list, wrap} from './lib'; export default wrap({exclude: list})":                           "a",
		"import base from './lib/index.js'; export default {...base}":                                      "a",
		"import * as all from './lib/again.mjs'; export default {exclude: all.named}":                      "a",
		"export {default} from './lib'":                                                      "a",
		"const {list} = require('./common'); module.exports = {exclude: list}":               "a",
		"module.exports = {exclude: require('./list.json')}":                                 "a",
		"import list from './list.json' with {type: 'json'}; export default {exclude: list}": "a",
		"exports.exclude = ['a']":                                                            "a",
	} {
		if got := exclusions(t, config); got != want {
			t.Errorf("%s\ngot %q, want %q", config, got, want)
		}
	}
}

func TestWhatCannotIsNamedWithItsLine(t *testing.T) {
	for config, want := range map[string]string{
		"interface X {\n  a: 1\n}\n\nexport default {\n  exclude: glob('x'),\n}":              "config.ts:6: it is known only",
		"export default {\n  exclude: ['a'\n}":                                                "config.ts:3: Expected",
		"export default {exclude: require('./broken')}":                                       "broken.js:3: Unexpected",
		"import {list} from 'package'\nexport default {exclude: list}":                        "config.ts:2:",
		"import base from 'package'\nexport default {...base, title: 'x'}":                    "config.ts:",
		"export default {exclude: require('../outside')}":                                     "config.ts:1:",
		"export default {exclude: ['a'].map(d => d + '/**')}":                                 "config.ts:1:",
		"export default {exclude: [`${process.env.X}/**`]}":                                   "config.ts:1:",
		"export default {exclude: process.env.X?.split(',') ?? []}":                           "config.ts:1:",
		"export default {[key()]: ['a']}":                                                     "config.ts:1:",
		"export default {get exclude() { return ['a'] }}":                                     "config.ts:1:",
		"const l = []\nfor (const d of dirs) l.push(d)\nexport default {exclude: l}":          "config.ts:2:",
		"const l = []\nconst m = l\nm.push('a')\nexport default {exclude: l}":                 "config.ts:",
		"const l = []\nconst add = x => x.push('a')\nadd(l)\nexport default {exclude: l}":     "config.ts:",
		"const c = {}\nconst alias = c\nalias.exclude = ['a']\nexport default c":              "config.ts:3:",
		"const c = {}\nObject.assign(c, {exclude: ['a']})\nexport default c":                  "config.ts:",
		"module.exports = {}\nmodule.exports.exclude = ['a']":                                 "config.ts:2:",
		"const f = l => f([...l, ...l]).concat(f(l)); export default {exclude: f(['a'])}":     "config.ts:1:",
		"const a = {...b, ...b}, b = {...a, ...a}; export default a":                          "config.ts:1:",
		"const f = s => [s, ...f(s + s)]; export default {exclude: f('a')}":                   "config.ts:1:",
		"export default " + strings.Repeat("!", 1_000_000) + "1":                              "config.ts:1: it is over",
		"export default " + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + ";": "config.ts:1: it is over",
	} {
		if got := exclusions(t, config); !strings.HasPrefix(got, want) {
			t.Errorf("%.200s\ngot %q, want %q", config, got, want)
		}
	}
}
