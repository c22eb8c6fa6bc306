package main

import (
	"context"
	"encoding/csv"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dowser-search/dowser/bench/load"
	"github.com/dowser-search/dowser/bench/world"
)

// benchLongText measures the two kinds of table in which nearly every row has nearly every short gram.
func benchLongText(ctx context.Context, s *session) error {
	const textBytes, usersForEachText = 10_000, 50
	w := world.New(s.seed, 1000)
	columns := []string{"", "ready in", "resident", "of the text", "median query", "slowest"}
	s.table(figure(float64(s.users/usersForEachText))+" rows with 10 kB of `text`", columns...)
	for _, writer := range w.Writers(textBytes) {
		if err := s.reportWritten(ctx, writer, s.users/usersForEachText, "title: id, text: [written], rank: rank"); err != nil {
			return err
		}
	}
	s.table(figure(float64(s.users))+" titles with a shared start", columns...)
	for _, writer := range w.TitleWriters() {
		if err := s.reportWritten(ctx, writer, s.users, "title: written"); err != nil {
			return err
		}
	}
	return nil
}

// reportWritten serves rows whose column `written` comes from a writer, and puts hard queries to them as staff and as a member.
func (s *session) reportWritten(ctx context.Context, writer world.Writer, rows int, fields string) error {
	const queries = 800
	sample, bytes, err := writeRows(filepath.Join(s.Dir, "written.csv"), writer, rows)
	if err != nil {
		return err
	}
	dowser, err := s.Serve(ctx, world.CallerConfig+`categories: [{name: written, allow: "true", file: written.csv, `+
		"scope: {field: org_id, to: caller.orgs, unless: caller.staff}, fields: {id: id, "+fields+"}}]\n")
	if err != nil {
		return err
	}
	defer dowser.Stop()
	typed, member := world.NearMisses(s.seed, sample, queries), &world.Caller{Subject: "member"}
	member.Scope.IDs = []string{"0"}
	keystrokes := append(typedBy(staff, typed...), typedBy(member, typed[:queries/4]...)...)
	latencies, err := s.latencyOfEach(ctx, dowser.Addr, keystrokes)
	if err != nil {
		return err
	}
	memory, err := dowser.Memory()
	slowest := slices.Max(latencies)
	log.Printf("%s: the slowest is %q, and the peak was %s", writer.Name, keystrokes[slices.Index(latencies, slowest)].Query, megabytes(memory.Peak))
	s.row(writer.Name, elapsed(dowser.Ready), megabytes(memory.Now), times(memory.Now, bytes),
		elapsed(load.Result{Latencies: latencies}.Percentile(50)), elapsed(slowest))
	return err
}

// writeRows returns some of what the writer wrote, and how many bytes it wrote in all.
func writeRows(path string, writer world.Writer, rows int) (sample []string, bytes int64, err error) {
	const sampled, organizations = 200, 3
	file, err := os.Create(path) //nolint:gosec // The path is in the rig's own folder.
	if err != nil {
		return nil, 0, err
	}
	out := csv.NewWriter(file)
	_ = out.Write([]string{"id", "org_id", "rank", "written"}) // A csv.Writer keeps its first error for Error.
	for i := range rows {
		text := writer.Write()
		_ = out.Write([]string{strconv.Itoa(i), strconv.Itoa(i % organizations), strconv.Itoa(rand.IntN(rows)), text})
		if i%(rows/sampled+1) == 0 {
			sample = append(sample, text)
		}
		bytes += int64(len(text))
	}
	out.Flush()
	return sample, bytes, errors.Join(out.Error(), file.Close())
}
