@import com.fasterxml.jackson.databind.JsonNode
@param JsonNode json
<p class="answer">${json.asText()}</p>
