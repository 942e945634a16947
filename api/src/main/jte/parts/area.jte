@param String label
@param String name
@param String value = ""
@param String hint = ""
<label>${label}
  <textarea name="${name}" rows="2" spellcheck="false">${value}</textarea>
  @if(!hint.isEmpty())<small>${hint}</small>@endif
</label>
