package server

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

// addResourceMetadata tells clients where to get a token for a path (RFC 9728).
func (s *Server) addResourceMetadata(path string) {
	if !s.api.TakesTokens() {
		return
	}
	s.routes[resourceMetadataPath+path] = publicFile("application/json", mustMarshal(oauthex.ProtectedResourceMetadata{
		Resource:               s.options.PublicURL + path,
		ResourceName:           s.options.Catalog.Product,
		AuthorizationServers:   s.options.SignInAt,
		ScopesSupported:        s.options.Scopes,
		BearerMethodsSupported: []string{"header"},
	}))
}

// challenge is a 401's WWW-Authenticate (RFC 6750). A request with no token gets no error code.
func (s *Server) challenge(resource string, tokenRefused bool) string {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q", s.options.PublicURL+resourceMetadataPath+resource)
	if scopes := s.options.Scopes; len(scopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(scopes, " "))
	}
	if tokenRefused {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

//go:embed openapi.json
var openAPISource []byte

// openAPI describes this server: its address, and only the routes that have been added.
func (s *Server) openAPI() []byte {
	type server struct {
		URL string `json:"url"`
	}
	var description struct {
		OpenAPI    string                     `json:"openapi"`
		Info       map[string]string          `json:"info"`
		Servers    []server                   `json:"servers"`
		Paths      map[string]json.RawMessage `json:"paths"`
		Components json.RawMessage            `json:"components"`
	}
	if err := json.Unmarshal(openAPISource, &description); err != nil {
		panic(err)
	}
	description.Info["version"] = s.options.Catalog.Version
	description.Servers = []server{{s.options.PublicURL}}
	maps.DeleteFunc(description.Paths, func(path string, _ json.RawMessage) bool {
		return s.routes[path] == nil
	})
	return mustMarshal(description)
}
