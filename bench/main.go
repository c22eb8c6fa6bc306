// Bench measures the built binary over loopback, beside a floor and tuned
// peers, and prints its figures as Markdown. docs/performance.md has the method.
//
//	go run -C bench . [flags] [scenario ...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/dowser-search/dowser/bench/rig"
	"github.com/dowser-search/dowser/bench/world"
	"github.com/dowser-search/dowser/internal/testenv/modeltest"
)

// A scenario prints one or more tables. Its context ends when it does, and
// with it the servers and connections that it started.
type scenario struct {
	name, about string
	run         func(context.Context, *session) error
}

var scenarios = []scenario{
	{"records", "GET /api/search against the floor and the peers", benchRecords},
	{"mcp", "get_search against the same SDK with a prepared answer", benchMCP},
	{"worst", "the hardest queries against the everyday median", benchWorst},
	{"fairness", "one subject's latency beside another's hardest calls, on each of -backends", benchFairness},
	{"changes", "loading from PostgreSQL, and searching while it changes", benchChanges},
	{"restart", "the first answer from a data_dir, also on each -manual, and searches of its files against those of the heap", benchRestart},
	{"rebuild", "the peak of memory through a first build and a full rebuild, with and without a data_dir", benchRebuild},
	{"follow", "from a commit until it shows, with `follow`, under 1,000 changes a second", benchFollow},
	{"ranked", "a rank, a scope tree and a filter against the plain case, and while the ranks change", benchRanked},
	{"text", "the memory and the slowest queries of long text, and of titles with a shared start", benchLongText},
	{"features", "each feature through each interface, at each of -sizes and on each -manual", benchFeatures},
	{"keys", "a search with an API key, and a key's first use, against a signed token", benchAPIKeys},
	{"cluster", "`sync`, and searches on OpenSearch against the OpenSearch peer on the same node", benchCluster},
	{"docs", "search_docs on each -manual, against the floors and the peers", eachManual(benchDocs)},
	{"relevance", "the ranking's scores on each -manual, beside the peers'", benchRelevance},
	{"semantic", "each -manual's scores, misses and costs with a model and without", benchSemantic},
	{"indexing", "indexing each -manual, against parsing it and opening its artefact", eachManual(benchIndexing)},
	{"edit", "one edit among -pages copies of the -manual's pages, beside -against", benchEdit},
	{"against", "records and the first -manual, beside the binary that -against names", benchAgainst},
	{"index", "the memory engine's CPU time for a search, its first build and its memory, beside -against", benchIndexTime},
	{"omnibox", "from a keystroke to its painted results, in Chromium", benchOmnibox},
}

// A session is what the scenarios of one run share.
type session struct {
	*rig.Rig
	out io.Writer

	seed        uint64
	users       int
	pages       int
	duration    time.Duration
	connections int
	peers       string
	backends    string
	chart       string
	sizes       string
	manual      string
	against     string
	profiles    string

	embeddings, model, prefixes string

	generated *world.World
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	s := &session{out: out}
	chosen, err := s.parse(args)
	if err != nil {
		return err
	}
	if s.Rig, err = rig.New(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	s.printf("Seed %d.\n", s.seed)
	for _, sc := range chosen {
		ctx, cancel := context.WithCancel(ctx)
		err := sc.run(ctx, s)
		cancel()
		if err != nil {
			return fmt.Errorf("%s: %w", sc.name, err)
		}
	}
	return nil
}

func (s *session) parse(args []string) ([]scenario, error) {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.Uint64Var(&s.seed, "seed", rand.Uint64N(1e6), "of the world and the keystrokes; fresh unless given")
	flags.IntVar(&s.users, "users", 1_000_000, "in the world, which has 1.12 records for each")
	flags.IntVar(&s.pages, "pages", 20_000, "the least that edit serves")
	flags.DurationVar(&s.duration, "time", 8*time.Second, "for which each contender is under load")
	flags.IntVar(&s.connections, "connections", 16, "that keep a contender busy")
	flags.StringVar(&s.peers, "peers", "postgres,opensearch,meilisearch", "for records, with commas between")
	flags.StringVar(&s.backends, "backends", "memory,docs,live_sql,http,opensearch", "for fairness, with commas between")
	flags.StringVar(&s.sizes, "sizes", "1000,1000000,10000000", "of the worlds for features, in records, with commas between")
	flags.StringVar(&s.chart, "chart", "", "an SVG file in which to draw the records figures")
	flags.StringVar(&s.manual, "manual", "", "folders of judged documentation, with commas between")
	flags.StringVar(&s.against, "against", "", "the absolute path of another dowser binary, such as the last release")
	flags.StringVar(&s.profiles, "profiles", "", "the absolute path of a folder in which against and restart save CPU profiles of this checkout")
	flags.StringVar(&s.embeddings, "embeddings", "", "the URL of an endpoint for semantic, which otherwise starts llama.cpp")
	flags.StringVar(&s.model, "model", modeltest.Model, "the name of that endpoint's model")
	flags.StringVar(&s.prefixes, "prefixes", "", "the model's prefixes for queries and for documents, with a comma between")
	flags.Usage = func() {
		log.SetFlags(0)
		log.Print("Usage: go run -C bench . [flags] [scenario ...]\n\nScenarios (the first, unless named):")
		for _, sc := range scenarios {
			log.Printf("  %-12s%s", sc.name, sc.about)
		}
		log.Print("\nFlags:")
		flags.PrintDefaults()
	}
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return scenarios[:1], err
	}
	var chosen []scenario
	for _, name := range flags.Args() {
		at := slices.IndexFunc(scenarios, func(sc scenario) bool { return sc.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no scenario %q; -help lists them", name)
		}
		chosen = append(chosen, scenarios[at])
	}
	return chosen, nil
}

// world returns the session's world, whose files are in the rig's folder.
func (s *session) world() (*world.World, error) {
	if s.generated != nil {
		return s.generated, nil
	}
	log.Printf("making a world of %d users", s.users)
	s.generated = world.New(s.seed, s.users)
	return s.generated, s.generated.WriteFiles(s.Dir)
}

// serveWorld runs Dowser on the world's files, with any further keys of a config.
func (s *session) serveWorld(ctx context.Context, keys string) (*world.World, *rig.Server, error) {
	w, err := s.world()
	if err != nil {
		return nil, nil, err
	}
	server, err := s.Serve(ctx, world.CallerConfig+w.Categories(world.FromFile)+keys)
	return w, server, err
}
