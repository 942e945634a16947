@param String sentence
<p class="answer">${sentence}</p>
