package journal

import (
	"context"
	"database/sql"
	"errors"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// Head is the number of the chain's newest link.
func (j *Journal) Head(ctx context.Context) (number int64, err error) {
	err = j.db.QueryRowContext(ctx, `SELECT coalesce(max(number), 0) FROM chain`).Scan(&number)
	return number, err
}

// SettledAfter lists entries in the order that they were settled after a link, and returns the link to
// go on from. A purge links an entry again, so that it comes a second time, without its grounds.
func (j *Journal) SettledAfter(ctx context.Context, link int64, limit int) ([]Entry, int64, error) {
	next := link
	entries, err := collect(ctx, j.db, func(rows *sql.Rows) (Entry, error) {
		entry := Entry{Request: &housev1.ExecuteRequest{}, Response: &housev1.ExecuteResponse{}, Settled: true}
		var request, response []byte
		err := rows.Scan(&next, &request, &response, &entry.Grounds)
		return entry, errors.Join(err, proto.Unmarshal(request, entry.Request), proto.Unmarshal(response, entry.Response))
	}, `SELECT number, request, response, grounds FROM chain CROSS JOIN requests ON id = request_id
		WHERE number > ? AND settled AND number = (SELECT max(number) FROM chain WHERE request_id = id) ORDER BY number LIMIT ?`, link, limit)
	if err != nil {
		return nil, link, err
	}
	return entries, next, nil
}
