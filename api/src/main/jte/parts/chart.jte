@import dev.shortlist.json.Json
@param String kind
@param String title
@param Object data = null
<figure>
  <figcaption>${title}</figcaption>
  <div class="chart" role="img" aria-label="${title}" data-chart="${kind}" data-json="${data == null ? null : Json.write(data)}"></div>
</figure>
