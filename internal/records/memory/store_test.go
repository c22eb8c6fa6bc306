package memory

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dowser-search/dowser/internal/access"
	"github.com/dowser-search/dowser/internal/datadir"
	"github.com/dowser-search/dowser/internal/records"
	"github.com/dowser-search/dowser/internal/records/backendtest"
)

func folderAt(tb testing.TB, path string) *datadir.Folder {
	dir := datadir.New(path, "1.0", slog.New(slog.DiscardHandler))
	tb.Cleanup(dir.Close)
	return dir.Folder("people", "")
}

// restored returns the index that a folder holds, or nil.
func restored(folder *datadir.Folder) *Index {
	x := New(folder, "orgs")
	if !datadir.Load(folder, func(_ string, files []*datadir.File) error { return x.Restore(files) }) {
		return nil
	}
	return x
}

func (lt *liveTable) restart() {
	lt.t.Helper()
	if err := datadir.Save(lt.index.folder, "", lt.index.Files); err != nil {
		lt.t.Fatal(err)
	}
	lt.index.Close()
	if lt.index = restored(lt.index.folder); lt.index == nil {
		lt.t.Fatal("the index was not restored")
	}
	lt.t.Cleanup(lt.index.Close)
	runtime.GC() // Whatever still points into the last index's files would now fault.
}

func TestARestoredIndexGoesOnAsBefore(t *testing.T) {
	t.Parallel()
	lt := newLiveTable(t, 200)
	lt.index.folder = folderAt(t, t.TempDir())
	for round := range 4 {
		lt.restart()
		lt.check()
		for range 5 {
			lt.edit(1 + lt.random.IntN(20))
		}
		if round == 1 {
			lt.replace()
		}
	}
}

// bulky makes a few rows fill several of the sorter's batches. Links are not indexed, so that takes little time.
func bulky(rows []backendtest.Row) records.Rows {
	return func(yield func(*records.Record, error) bool) {
		for i, row := range rows {
			rec := row.Record()
			rec.Link = strconv.Itoa(i) + strings.Repeat("x", 2*batchBytes/len(rows))
			if !yield(&rec, nil) || i%10 == 0 && !yield(&rec, nil) {
				return
			}
		}
	}
}

func TestALargeBuildIsTheSameWhereverItLies(t *testing.T) {
	t.Parallel()
	r := backendtest.NewRandom(t, true)
	rows := r.Rows(600)
	scan, err := backendtest.NewScan(bulky(rows))
	if err != nil {
		t.Fatal(err)
	}
	for name, folder := range map[string]*datadir.Folder{"heap": nil, "file": folderAt(t, t.TempDir()), "unwritable": folderAt(t, os.DevNull)} {
		x := New(folder, "orgs")
		if err := x.Replace(t.Context(), bulky(rows)); err != nil {
			t.Fatal(err)
		}
		if s := (*x.current.Load())[0]; s.len() != len(rows) || (s.mapping != nil) != (name == "file") {
			t.Errorf("%s: the segment has %d rows, and lies in %v", name, s.len(), s.mapping != nil)
		}
		for range 40 {
			scope, query := r.Scope(), r.Query(rows)
			got, _ := backendtest.Ask(x, scope, query)
			if err := (backendtest.Subject{Folds: true, Close: true, Ordered: true}).Judge(got, scan.Search(scope, query)); err != nil {
				t.Fatalf("%s: %+q: %.500v", name, query, err)
			}
		}
	}
}

var fewRows = []backendtest.Row{
	{ID: "1", Name: "Odile Varga", Orgs: []string{"1"}, Body: "She asked about a refund."},
	{ID: "2", Name: "Tomas Müller", Orgs: []string{"2"}},
}

// saveFewRows returns the paths of the files that hold them.
func saveFewRows(tb testing.TB, path string) (*Index, []string) {
	x := New(folderAt(tb, path), "orgs")
	if err := x.Replace(tb.Context(), backendtest.Read(fewRows)); err != nil {
		tb.Fatal(err)
	}
	if err := datadir.Save(x.folder, "", x.Files); err != nil {
		tb.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(path, "people", "*.[pm]a*"))
	return x, paths
}

func answersOf(x *Index) (answers []records.Answer, reads []records.Record) {
	for _, query := range []string{"varga", "varga odile", "refund", "refund odile", "mueller", "tomsa"} {
		answer, _ := backendtest.Ask(x, access.AnyOf(backendtest.Member("1"), backendtest.Member("2")), query)
		answers = append(answers, answer)
	}
	reads, _ = backendtest.Fetch(x, backendtest.Member("1"), "1")
	return answers, reads
}

func TestAnswersOutliveTheFilesThatTheyCameFrom(t *testing.T) {
	original, _ := saveFewRows(t, t.TempDir())
	wantAnswers, wantReads := answersOf(original)
	x := restored(original.folder)
	answers, reads := answersOf(x)
	unmapped := make(chan struct{})
	runtime.AddCleanup((*x.current.Load())[0].mapping, func(c chan struct{}) { close(c) }, unmapped)
	for isMapped := true; isMapped; runtime.GC() {
		select {
		case <-unmapped:
			isMapped = false
		default:
		}
	}
	if diff := cmp.Diff(wantAnswers, answers) + cmp.Diff(wantReads, reads); diff != "" {
		t.Error(diff)
	}
}

// FuzzStored splices bytes into a stored file. The index must then be refused, or answer as it did.
// The same bytes also go straight to the readers, as if they had passed the checksum.
func FuzzStored(f *testing.F) {
	original, paths := saveFewRows(f, f.TempDir())
	want, _ := answersOf(original)
	files, _ := original.Files()
	for i := range paths {
		f.Add(uint(i), uint(0), uint(0), []byte{})
		f.Add(uint(i), uint(8), uint(1), []byte{0xff})
	}
	f.Fuzz(func(t *testing.T, which, at, cut uint, added []byte) {
		splice := func(data []byte) []byte {
			from := int(at % uint(len(data)+1))
			return slices.Concat(data[:from], added, data[from+int(cut%uint(len(data)-from+1)):])
		}
		unchecked := slices.Clone(files)
		unchecked[which%uint(len(files))] = &datadir.File{Data: splice(files[which%uint(len(files))].Data)}
		_ = New(nil, "orgs").Restore(unchecked)

		path := paths[which%uint(len(paths))]
		whole, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		replaceFile(t, path, splice(whole))
		defer replaceFile(t, path, whole)
		x := restored(original.folder)
		if (x != nil) != slices.Equal(splice(whole), whole) {
			t.Fatalf("restored: %v", x != nil)
		}
		if x != nil {
			if got, _ := answersOf(x); !cmp.Equal(want, got) {
				t.Error(cmp.Diff(want, got))
			}
		}
	})
}

// replaceFile makes a new file, since the old one may be mapped.
func replaceFile(t *testing.T, path string, data []byte) {
	if err := errors.Join(os.Remove(path), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}
