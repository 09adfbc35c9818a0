package dashboard

import (
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"nova.home.arpa/nova/internal/problem"
)

// writeError answers under the HTTP status of the error's reason.
func writeError(w http.ResponseWriter, err error) {
	reason := problem.Of(err)
	reason.Label(w.Header(), problem.Wait(err))
	writeJSON(w, reason.HTTP, errorBody(err))
}

func errorBody(err error) proto.Message {
	reason := problem.Of(err)
	return &structpb.Struct{Fields: map[string]*structpb.Value{
		"code":    structpb.NewNumberValue(float64(reason.Code)),
		"reason":  structpb.NewStringValue(reason.Name),
		"message": structpb.NewStringValue(strings.ToValidUTF8(status.Convert(err).Message(), "?")),
	}}
}

// marshaler gives the error that ends a stream, which the gateway writes itself, the same body as any other.
type marshaler struct{ runtime.JSONPb }

func (m *marshaler) Marshal(value any) ([]byte, error) {
	if chunk, is := value.(map[string]proto.Message); is {
		if failure, is := chunk["error"].(*statuspb.Status); is {
			value = map[string]proto.Message{"error": errorBody(status.ErrorProto(failure))}
		}
	}
	return m.JSONPb.Marshal(value)
}
