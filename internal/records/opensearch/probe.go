package opensearch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/dowser-search/dowser/internal/runner"
)

const probeEvery = 2 * time.Second

// Probe returns the source that shows whether a category can be searched, and
// how its sync is doing. Searches do not depend on it.
func (b *Backend) Probe(name string) runner.Source {
	return indexProbe{b.cluster, b.categories[name]}
}

type indexProbe struct {
	cluster  *Cluster
	category *category
}

func (p indexProbe) Load(ctx context.Context) (runner.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, p.cluster.options.ProbeTimeout)
	defer cancel()
	result := runner.Result{Schedule: runner.Schedule{Next: probeEvery}}
	replies, err := p.cluster.searchMany(ctx, []byte(p.category.header+stateSearch+p.category.header+troubleSearch), 2)
	if err != nil {
		return result, err
	}
	st, err := p.category.readState(&replies[0])
	var failure error
	if told, _, _ := readNote[trouble](&replies[1]); time.Since(told.Written) < heartbeatLost {
		failure = fmt.Errorf("`dowser sync` is failing: %s", told.Cause)
	}
	if err != nil {
		return result, cmp.Or(failure, err)
	}

	result.Size, result.LeftOut, result.Warnings, result.Lag = st.Rows, st.LeftOut, st.Warnings, st.Lag
	if st.Written.IsZero() {
		return result, nil
	}
	silence := time.Since(st.Written)
	result.Lag += silence
	if failure == nil && !st.Expires.IsZero() && silence > heartbeatLost {
		failure = fmt.Errorf("`dowser sync` has not reported since %s: is it running?", st.Written.UTC().Format(time.RFC3339))
	}
	result.Partial = failure != nil
	return result, failure
}
