package dashboard

import (
	"context"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
)

func registerWeather(context.Context, *runtime.ServeMux, backends) error { return nil }
