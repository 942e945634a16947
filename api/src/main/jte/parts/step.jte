@param boolean done
@param String path
@param String link
@param String rest
<li><a href="${path}">${link}</a> ${rest} @if(done)@template.parts.status(status = "done")@endif</li>
