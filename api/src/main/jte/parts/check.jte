@param String label
@param String name
@param String value = "true"
@param boolean checked = false
<label><input type="checkbox" name="${name}" value="${value}" checked="${checked}"> ${label}</label>
