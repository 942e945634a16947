@param String label
@param String name
@param String value = ""
@param String hint = ""
@param String type = "text"
@param boolean required = false
@param String list = null
<label>${label}
  <input type="${type}" name="${name}" value="${value}" required="${required}" list="${list}" autocomplete="off" spellcheck="false">
  @if(!hint.isEmpty())<small>${hint}</small>@endif
</label>
