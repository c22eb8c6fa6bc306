package dowser_test

import (
	"context"
	"fmt"
	"os"

	"github.com/dowser-search/dowser"
)

func Example() {
	ctx := context.Background()
	_ = os.Setenv("DOWSER_SECRET", "a secret of at least thirty-two bytes")
	service, err := dowser.Open(ctx, "examples/mcp-go/dowser.yaml", nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer service.Close()

	for _, org := range []string{"fern", "tern"} {
		caller := dowser.Caller{Claims: map[string]any{"sub": "u1", "org_ids": []string{org}}}
		found, err := service.Search(ctx, caller, dowser.Query{Text: "sam"})
		if err != nil {
			fmt.Println(err)
			return
		}
		for _, record := range found.Results {
			fmt.Println(org, "finds", record.Title)
		}
	}
	// Output:
	// fern finds Sam Lindqvist
	// tern finds Sam Baptiste
}
