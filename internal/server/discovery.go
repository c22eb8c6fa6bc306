package server

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const resourceMetadataPath = "/.well-known/oauth-protected-resource"

// addResourceMetadata tells clients where to get a token for a path (RFC 9728).
func (s *Server) addResourceMetadata(path string) {
	if len(s.config.Auth) == 0 {
		return
	}
	issuers, scopes := s.advertised()
	s.routes[resourceMetadataPath+path] = publicFile("application/json", mustMarshal(oauthex.ProtectedResourceMetadata{
		Resource:               s.config.PublicURL + path,
		ResourceName:           s.config.Product,
		AuthorizationServers:   issuers,
		ScopesSupported:        scopes,
		BearerMethodsSupported: []string{"header"},
	}))
}

// advertised leaves out issuers with a shared secret, at which nobody can sign in.
func (s *Server) advertised() (issuers, scopes []string) {
	for _, issuer := range s.config.Auth {
		if issuer.Secret != "" {
			continue
		}
		issuers = append(issuers, issuer.Issuer)
		for _, scope := range issuer.Scopes {
			if !slices.Contains(scopes, scope) {
				scopes = append(scopes, scope)
			}
		}
	}
	return issuers, scopes
}

// challenge is a 401's WWW-Authenticate (RFC 6750). A request with no token gets no error code.
func (s *Server) challenge(resource string, tokenRefused bool) string {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q", s.config.PublicURL+resourceMetadataPath+resource)
	if _, scopes := s.advertised(); len(scopes) > 0 {
		challenge += fmt.Sprintf(", scope=%q", strings.Join(scopes, " "))
	}
	if tokenRefused {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

//go:embed openapi.json
var openAPISource []byte

// openAPI describes this server: its address, and only the searches that it has.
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
	description.Info["version"] = s.version
	description.Servers = []server{{s.config.PublicURL}}
	maps.DeleteFunc(description.Paths, func(path string, _ json.RawMessage) bool {
		return path == "/api/search" && !s.api.HasRecords() || strings.HasPrefix(path, "/api/docs/") && !s.api.HasDocs()
	})
	return mustMarshal(description)
}
