@import com.fasterxml.jackson.databind.JsonNode
@param String kind
@param String title
@param JsonNode data = null
<figure>
  <figcaption>${title}</figcaption>
  <div class="chart" role="img" aria-label="${title}" data-chart="${kind}" data-json="${data == null ? null : data.toString()}"></div>
</figure>
