package opensearch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
)

// probeEvery is a judgement: a probe is two lookups by id, so it can come often.
const probeEvery = 2 * time.Second

// Probe returns the source that shows whether a category can be searched, and
// how its sync is doing. Searches do not depend on it.
func (b *Backend) Probe(name string) runner.Source {
	return indexProbe{b.cluster, b.categories[name]}
}

type indexProbe struct {
	cluster  *Cluster
	category *categoryIndex
}

func (p indexProbe) Load(ctx context.Context) (runner.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, p.cluster.options.ProbeTimeout)
	defer cancel()
	result := runner.Result{Schedule: runner.Schedule{Next: probeEvery}}
	replies, err := p.cluster.searchMany(ctx, []byte(p.category.header+stateSearch+p.category.header+failureSearch), 2)
	if err != nil {
		return result, err
	}
	st, err := p.category.readState(&replies[0])
	var syncErr error
	told, _, _ := readNote[failure](&replies[1]) // Without a note, its time is zero.
	if time.Since(told.Written) < heartbeatLost {
		syncErr = fmt.Errorf("`dowser sync` is failing: %s", told.Cause)
	}
	if err != nil {
		return result, cmp.Or(syncErr, err)
	}

	result.Size, result.LeftOut, result.Warnings, result.Lag = st.Rows, st.LeftOut, st.Warnings, st.Lag
	if st.Written.IsZero() {
		return result, nil
	}
	silence := time.Since(st.Written)
	result.Lag += silence
	if syncErr == nil && !st.Expires.IsZero() && silence > heartbeatLost {
		syncErr = fmt.Errorf("`dowser sync` has not reported since %s: is it running?", st.Written.UTC().Format(time.RFC3339))
	}
	result.Partial = syncErr != nil
	return result, syncErr
}
