- selector: nova.search.v1.SearchService.Search
  post: /api/v1/search
  body: "*"
