// Command crd-server is the part of kube-apiserver that serves CRDs and their objects, for the
// releases of Kubernetes that conda-forge lacks. It has no built-in kinds, no RBAC and no admission
// plugins. tests/cluster/apiserver builds and starts it.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/cmd/server/options"
	"k8s.io/apiextensions-apiserver/pkg/generated/openapi"
	"k8s.io/apiserver/pkg/authentication/request/bearertoken"
	"k8s.io/apiserver/pkg/authentication/token/tokenfile"
	namer "k8s.io/apiserver/pkg/endpoints/openapi"
	generic "k8s.io/apiserver/pkg/server"
)

func main() {
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	config, err := configure()
	if err != nil {
		return err
	}
	crds, err := config.Complete().New(generic.NewEmptyDelegate())
	if err != nil {
		return err
	}
	// In kube-apiserver the aggregator lists the API groups, which kubectl asks for first.
	server := crds.GenericAPIServer
	server.Handler.NonGoRestfulMux.Unregister("/apis")
	server.Handler.NonGoRestfulMux.Handle("/apis", server.AggregatedDiscoveryGroupManager)
	untilStopped, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return server.PrepareRun().RunWithContext(untilStopped)
}

func configure() (*apiserver.Config, error) {
	settings := options.NewCustomResourceDefinitionsServerOptions(os.Stdout, os.Stderr)
	settings.AddFlags(pflag.CommandLine)
	tokenFile := pflag.String("token-auth-file", "", "the tokens of the clients, as for kube-apiserver")
	pflag.Parse()

	recommended := settings.RecommendedOptions
	if !recommended.SecureServing.BindAddress.IsLoopback() {
		return nil, errors.New("this server is for tests: pass --bind-address 127.0.0.1")
	}
	// These would ask a kube-apiserver, and there is none.
	recommended.Authentication = nil
	recommended.Authorization = nil
	recommended.Admission = nil
	recommended.Features.EnablePriorityAndFairness = false
	// Without priority and fairness, a request over these limits is refused and not queued.
	settings.ServerRunOptions.MaxRequestsInFlight = 0
	settings.ServerRunOptions.MaxMutatingRequestsInFlight = 0

	if err := settings.ServerRunOptions.ComponentGlobalsRegistry.Set(); err != nil {
		return nil, err
	}
	if err := settings.Complete(); err != nil {
		return nil, err
	}
	config, err := settings.Config()
	if err != nil {
		return nil, err
	}
	tokens, err := tokenfile.NewCSV(*tokenFile)
	if err != nil {
		return nil, err
	}
	config.GenericConfig.Authentication.Authenticator = bearertoken.New(tokens)
	// The server would wait for a list of Services before it is ready.
	config.GenericConfig.SharedInformerFactory = nil
	// The OpenAPI v3 of a CRD is published only by a server that also has OpenAPI v2.
	config.GenericConfig.OpenAPIConfig = generic.DefaultOpenAPIConfig(
		openapi.GetOpenAPIDefinitions, namer.NewDefinitionNamer(apiserver.Scheme))
	return config, nil
}
